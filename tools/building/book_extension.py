"""What the book needs beyond its pages: downloads, search, the lottery and a real report."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs
from sphinx.application import Sphinx
from sphinx.config import Config

import seedlab
from tools.building import lottery
from tools.building.downloads import write_downloads
from tools.building.kit_page import write_kit_page
from tools.building.launching import say_how_to_run
from tools.building.search_index import write_search_index
from tools.building.source_links import link_lesson_to_source

_SCRIPTS = {  # they are large, so no other page loads them
    "book/lottery": ["lottery/plotly.min.js", "lottery/data.js", "lottery.js"],
    "search": ["search-pages.js", "search.js"],
}


def learn_addresses(app: Sphinx, config: Config) -> None:
    for name in ("course_repository", "course_site"):
        config[name] = (config[name] or os.environ.get(name.upper(), "")).rstrip("/")
    # Jupyter Book's defaults point at its own repository, so replace them even when ours is unset.
    config.html_theme_options.update(
        repository_url=config.course_repository,
        repository_branch="main",
        use_repository_button=bool(config.course_repository),
        launch_buttons={},
    )


def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    for script in _SCRIPTS.get(page, []):
        app.add_js_file(script, loading_method="defer")


def write_lottery_files(app: Sphinx) -> None:
    folder = Path(app.outdir) / "_static" / "lottery"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "plotly.min.js").write_text(get_plotlyjs(), encoding="utf-8")
    (folder / "data.js").write_text(f"const LOTTERY = {json.dumps(lottery.page_data())};")
    lottery.draw_fallback(folder / "fallback.png")


def write_example_bundle(app: Sphinx) -> None:
    folder = Path(app.outdir) / "two-moons"
    shutil.rmtree(folder, ignore_errors=True)
    if not (verification := seedlab.repeat("seedlab:capsules/two-moons.json", folder)):
        raise RuntimeError(verification)


def finish(app: Sphinx, error: Exception | None) -> None:
    if not error:
        write_downloads(Path(app.outdir), app.config.course_site)
        write_kit_page(Path(app.outdir) / "kit")
        write_search_index(Path(app.outdir), list(app.env.found_docs))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("course_repository", "", "html")
    app.add_config_value("course_site", "", "html")
    app.connect("config-inited", learn_addresses)
    app.connect("builder-inited", write_lottery_files)
    app.connect("builder-inited", write_example_bundle)
    app.connect("html-page-context", add_scripts)
    app.connect("doctree-resolved", link_lesson_to_source)
    app.connect("doctree-resolved", say_how_to_run)
    app.connect("build-finished", finish)
    return {"parallel_read_safe": True}

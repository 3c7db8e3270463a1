"""What the book needs beyond its pages: launch buttons, the lottery's files and a real report."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs
from sphinx.application import Sphinx
from sphinx.config import Config

import seedlab
from tools.building import lottery
from tools.building.source_links import link_lesson_to_source


def link_repository(app: Sphinx, config: Config) -> None:
    # Jupyter Book's defaults point at its own repository, so replace them even when ours is unset.
    address = config.course_repository.rstrip("/")
    binder = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
    config.html_theme_options.update(
        repository_url=address,
        repository_branch="main",
        use_repository_button=bool(address),
        launch_buttons=binder if address else {},
    )


def add_lottery_scripts(app: Sphinx, page: str, *_: Any) -> None:
    if page == "book/lottery":  # the plotting library is large, so no other page loads it
        for script in ("lottery/plotly.min.js", "lottery/data.js", "lottery.js"):
            app.add_js_file(script, loading_method="defer")


def write_lottery_files(app: Sphinx) -> None:
    folder = Path(app.outdir) / "_static" / "lottery"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "plotly.min.js").write_text(get_plotlyjs(), encoding="utf-8")
    (folder / "data.js").write_text(f"const LOTTERY = {json.dumps(lottery.page_data())};")
    lottery.draw_fallback(folder / "fallback.png")


def write_example_bundle(app: Sphinx) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not (verification := seedlab.repeat("seedlab:capsules/two-moons.json", folder)):
            raise RuntimeError(verification)
        shutil.copytree(folder, Path(app.outdir) / "two-moons", dirs_exist_ok=True)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("course_repository", "", "html")
    app.connect("config-inited", link_repository)
    app.connect("builder-inited", write_lottery_files)
    app.connect("builder-inited", write_example_bundle)
    app.connect("html-page-context", add_lottery_scripts)
    app.connect("doctree-resolved", link_lesson_to_source)
    return {"parallel_read_safe": True}

"""What a learner works in, and that no command loses their work."""

import re

import nbformat
import pytest

from tools.building import launching, learners, lessons

LINK = re.compile(r"\]\((?!https://)([^)\s]+)\)")


def test_the_copies_have_no_outputs_and_every_link_opens(tmp_path):
    learners.add_what_is_missing(tmp_path)
    assert len(list(tmp_path.glob("*.ipynb"))) == len(lessons.sources())
    to_pages = 0
    for path in tmp_path.rglob("*.ipynb"):
        for cell in nbformat.read(path, as_version=4).cells:
            assert not cell.get("outputs") and "<!--=" not in cell.source
            for link in LINK.findall(cell.source) if cell.cell_type == "markdown" else []:
                target = (path.parent / link.partition("#")[0]).resolve()
                assert target.is_relative_to(tmp_path) and target.exists(), (path.name, link)
                to_pages += link.startswith("pages/")
    assert to_pages > 15


def test_make_lab_never_replaces_a_copy(tmp_path):
    (mine := tmp_path / "01-setup.ipynb").write_text("my work")
    learners.add_what_is_missing(tmp_path)
    assert mine.read_text() == "my work"


def test_make_lessons_keeps_a_notebook_that_someone_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "MY_WORK", kept := tmp_path / "my-work")
    for source in lessons.sources():
        lessons.rescue_saved_work(source.with_suffix(".ipynb"))
    assert not kept.exists()
    notebook = nbformat.read(lessons.LESSONS / "01-setup.ipynb", as_version=4)
    versions = []
    for answer in ["first try", "second try"]:
        notebook.cells[-1].source = answer
        nbformat.write(notebook, saved := tmp_path / "01-setup.ipynb")
        versions.append(saved.read_bytes())
        lessons.rescue_saved_work(saved)
    assert sorted(path.read_bytes() for path in kept.iterdir()) == sorted(versions)


@pytest.mark.parametrize("site", ["", "https://example.com/book"])
def test_a_lesson_alone_needs_no_file_beside_it(site):
    for source in lessons.sources():
        cells = learners.standalone(source, site, "our.whl").cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert LINK.findall(text) == [] and "data:image/svg+xml" in text
        assert (f"]({site}/lessons/" in text) == bool(site)
        first = next(cell.source for cell in cells if cell.cell_type == "code")
        assert first.endswith(f"install --quiet {site}/downloads/our.whl") == bool(site)


def test_the_buttons_need_a_public_address():
    assert launching.launch_links("", "", "04-sweep") == {}
    assert launching.launch_links(
        "https://github.com/OWNER/NAME", "https://x.test", "04-sweep"
    ) == {
        "Binder": "https://mybinder.org/v2/gh/OWNER/NAME/learners?labpath=04-sweep.ipynb",
        "Colab": "https://colab.research.google.com/github/OWNER/NAME/blob/learners/colab/"
        "04-sweep.ipynb",
    }

"""The learner's copies of the lessons: python -m tools.building.learners

They have no outputs, so that a prediction comes before its answer, and every link in them opens.
"""

import base64
import os
import re
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from tools.building.lessons import LESSONS, MY_WORK, read_source, sources

ROOT = LESSONS.parent
Address = Callable[[Path, str], str | None]  # where a file, and an anchor in it, can be opened

_LINK = re.compile(r"(?<!!)\[([^][]*)\]\((?!https?:)([^)#\s]+)(#[^)\s]*)?\)")
_HTML_LINK = re.compile(r'<a href="([^"]+)"[^>]*>(.*?)</a>', re.DOTALL)
_FIGURE = re.compile(r"\]\((figures/[^)]+)\)")
_NUMBER_TAG = re.compile(r"<!--(=|cited|given).*?-->", re.DOTALL)
_MEDIA_TYPES = {".svg": "image/svg+xml", ".png": "image/png"}
_ON_COLAB = """import sys

if "google.colab" in sys.modules:  # Colab has everything but the course's own package
    %pip install --quiet {wheel}"""


def on_site(site: str) -> Address:
    def address(target: Path, anchor: str) -> str | None:
        suffix = ".html" if target.suffix in (".md", ".ipynb") else target.suffix
        page = target.relative_to(ROOT).with_suffix(suffix).as_posix()
        return f"{site}/{page}{anchor}" if site else None

    return address


def relink(text: str, folder: Path, address: Address) -> str:
    """Point each link at its address. One that has none becomes plain text."""

    def link(found: re.Match) -> str:
        label, path, anchor = found.groups("")
        place = address((folder / path).resolve(), anchor)
        return f"[{label}]({place})" if place else label

    return _LINK.sub(link, _HTML_LINK.sub(r"[\2](\1)", _NUMBER_TAG.sub("", text)))


def learners_copy(source: Path, address: Address) -> NotebookNode:
    notebook = read_source(source)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, source.parent, address)
    return notebook


def standalone(source: Path, site: str, wheel: str) -> NotebookNode:
    """A lesson that needs no file beside it."""
    notebook = learners_copy(source, on_site(site))
    for cell in notebook.cells:
        for name in _FIGURE.findall(cell.source):
            data = base64.b64encode((LESSONS / name).read_bytes()).decode()
            cell.source = cell.source.replace(f"]({name})", f"][{name}]")
            cell.source += f"\n\n[{name}]: data:{_MEDIA_TYPES[Path(name).suffix]};base64,{data}"
    if site:
        install = _ON_COLAB.format(wheel=f"{site}/downloads/{wheel}")
        first_code = [cell.cell_type for cell in notebook.cells].index("code")
        notebook.cells.insert(first_code, v4.new_code_cell(install, id="colab"))
    return notebook


def linked_pages() -> list[Path]:
    """The book's pages that lessons link to, if JupyterLab can show them."""
    paths = {
        (LESSONS / path).resolve()
        for source in sources()
        for _, path, _ in _LINK.findall(source.read_text(encoding="utf-8"))
        if path.endswith(".md")
    }
    return sorted(path for path in paths if "```{" not in path.read_text(encoding="utf-8"))


def folder_of_lessons(site: str) -> dict[str, bytes]:
    """By name: each lesson, its figures, and the pages that it links to."""
    names = {source.with_suffix(".ipynb"): f"{source.stem}.ipynb" for source in sources()}
    for page in linked_pages():
        stem = page.parent.name if page.stem == "README" else page.stem
        names[page] = f"pages/{stem}.ipynb"

    def seen_from(folder: str) -> Address:
        def address(target: Path, anchor: str) -> str | None:
            if target not in names:
                return on_site(site)(target, anchor)
            return Path(os.path.relpath(names[target], folder)).as_posix()

        return address

    notebooks = {f"{each.stem}.ipynb": learners_copy(each, seen_from(".")) for each in sources()}
    for page in linked_pages():
        text = relink(page.read_text(encoding="utf-8"), page.parent, seen_from("pages"))
        notebook = read_source(sources()[0])  # for its choice of kernel
        notebook.cells = [v4.new_markdown_cell(text, id="page")]
        notebooks[names[page]] = notebook
    files = {name: nbformat.writes(notebook).encode() for name, notebook in notebooks.items()}
    return files | {f"figures/{path.name}": path.read_bytes() for path in LESSONS.glob("figures/*")}


def add_what_is_missing(folder: Path) -> None:
    """Never replace a file, since it may hold the learner's work."""
    for name, content in folder_of_lessons(site="").items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    add_what_is_missing(MY_WORK)

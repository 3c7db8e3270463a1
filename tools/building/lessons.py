"""Regenerate notebooks from their Markdown: python -m tools.building.lessons [04 05 ...]

This goes one way only. `jupytext --sync` trusts file times, and can overwrite an edit.
"""

import base64
import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from tools.building import diagrams, glossary

LESSONS = Path(__file__).parents[2] / "lessons"
FRONT_FIGURE = LESSONS.parent / "book" / "_static" / "twelve-seeds.png"  # from lesson 05
MY_WORK = LESSONS.parent / "my-work"  # the learner's own copies, which nothing overwrites
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def sources() -> list[Path]:
    return sorted(LESSONS.glob("[0-9][0-9]-*.md"))


def read_source(source: Path) -> nbformat.NotebookNode:
    """Read a Markdown notebook with fixed cell ids, so that regenerating it changes no bytes."""
    notebook = jupytext.read(source, fmt="md:myst")
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    return notebook


def solution_in(cell: nbformat.NotebookNode) -> str | None:
    found = re.search(r"<summary>Solution</summary>.*?```python\n(.*?)```", cell.source, re.DOTALL)
    return found[1] if found else None


def answer_figure(name: str) -> Path:
    """What the model answer to a lesson's whole task draws."""
    return diagrams.FIGURES / f"{name[:2]}-answer.png"


def build(source: Path) -> None:
    notebook = read_source(source)
    portable = dict(notebook.metadata)
    for path, text in diagrams.drawings(source.name[:2]).items():
        path.write_text(text, encoding="utf-8")
    *_, whole_task = filter(None, map(solution_in, notebook.cells))
    notebook.cells.append(nbformat.v4.new_code_cell(whole_task))  # only to get its figure
    config = Config({"KernelManager": {"transport_encryption": "auto"}})
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, config=config)
    client.execute(cwd=source.parent, env=os.environ | {"TQDM_DISABLE": "1"})
    answer_figure(source.name).write_bytes(first_figure([notebook.cells.pop()]))
    notebook.metadata = nbformat.from_dict(portable)  # without this machine's Python version
    notebook.metadata["cells_checksum"] = checksum(notebook)
    rescue_saved_work(source.with_suffix(".ipynb"))
    nbformat.write(notebook, source.with_suffix(".ipynb"))
    if source.name.startswith("05"):
        FRONT_FIGURE.write_bytes(front_figure(notebook))


def checksum(notebook: nbformat.NotebookNode) -> str:
    return hashlib.sha256(json.dumps(notebook.cells, sort_keys=True).encode()).hexdigest()[:16]


def rescue_saved_work(path: Path) -> None:
    """If someone has saved a notebook since it was generated, keep a copy before replacing it."""
    if not path.exists():
        return
    content = path.read_bytes()
    with suppress(ValueError):  # a damaged notebook may hold work too
        notebook = nbformat.reads(content.decode(), as_version=4)
        if notebook.metadata.get("cells_checksum") == checksum(notebook):
            return
    copy = MY_WORK / f"{path.stem}-saved-{hashlib.sha256(content).hexdigest()[:8]}.ipynb"
    MY_WORK.mkdir(exist_ok=True)
    copy.write_bytes(content)
    print(f"{path.name} had been edited. That version is now {MY_WORK.name}/{copy.name}.")


def front_figure(notebook: nbformat.NotebookNode) -> bytes:
    return first_figure([cell for cell in notebook.cells if "plot_disagreement" in cell.source])


def first_figure(cells: list[nbformat.NotebookNode]) -> bytes:
    outputs = (out.get("data", {}) for cell in cells for out in cell.get("outputs", []))
    return base64.b64decode(next(data["image/png"] for data in outputs if "image/png" in data))


def main(prefixes: list[str]) -> None:
    chosen = [source for source in sources() if source.name.startswith(tuple(prefixes or [""]))]
    if not chosen:
        sys.exit(f"No lesson starts with {' or '.join(prefixes)}; use its number, such as 04.")
    for source in chosen:
        print(source.name)
        build(source)
    glossary.GLOSSARY.write_text(glossary.page(sources()), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])

"""A lesson as a list of slides: what to show, and what to say."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from pylatexenc.latex2text import LatexNodes2Text

from tools.building.lessons import LESSONS

_FOLDED_OR_CODE = re.compile(r"<details>.*?</details>|```.*?```", re.DOTALL)
_CLOSING_SLIDES = ("Common mistakes", "Recap")
_MOST_LINES = 14  # of printed output that can be read from the back of a room


@dataclass
class Slide:
    title: str
    notes: str = ""
    bullets: list[str] = field(default_factory=list)
    question: str = ""
    printed: str = ""
    picture: bytes | Path | None = None  # a PNG, or the file of a diagram
    description: str = ""


@dataclass
class Block:
    """A paragraph, a list, or one output, under its heading."""

    heading: str
    text: str = ""
    printed: str = ""
    picture: bytes | Path | None = None
    description: str = ""

    @property
    def is_predict(self) -> bool:
        return self.text.startswith("> **Predict")

    @property
    def is_prose(self) -> bool:
        return bool(self.text) and not self.is_predict


def outline(source: Path) -> list[Slide]:
    blocks = list(_blocks(nbformat.read(source.with_suffix(".ipynb"), as_version=4)))
    aims = next(k for k, block in enumerate(blocks) if block.text == "**You will learn to**")
    closing = next(k for k, block in enumerate(blocks) if block.heading == _CLOSING_SLIDES[0])
    slides = [
        Slide(blocks[0].heading, notes=_say(blocks[:aims])),
        *_teaching(blocks[:aims]),
        Slide("You will learn to", _say([blocks[aims + 2]]), _bullets(blocks[aims + 1].text)),
        *_teaching(blocks[aims + 3 : closing]),
    ]
    limits = [block for block in blocks if block.heading == "What this does not show"]
    for heading in _CLOSING_SLIDES:
        points = [p for block in blocks if block.heading == heading for p in _bullets(block.text)]
        if heading == "Recap":
            slides.append(Slide(heading, f"What this does not show:\n\n{_say(limits)}", points))
        else:  # a mistake's first sentence names it, and the rest explains it
            names = [re.split(r'(?<=[.?]) |(?<=[.?]") ', plain(point))[0] for point in points]
            slides.append(Slide(heading, "\n\n".join(map(plain, points)), names))
    for slide in slides:
        slide.title, slide.bullets = plain(slide.title), [plain(each) for each in slide.bullets]
    return slides


def plain(markdown: str) -> str:
    """Markdown as it would be read aloud."""
    text = re.sub(r"<!--.*?-->|^> ?", "", markdown, flags=re.DOTALL | re.MULTILINE)
    text = re.sub(r"\[([^][]*)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"\*\*|`|(?<![\w*])\*(?=\S)|(?<=\S)\*(?![\w*])", "", text)
    text = re.sub(r"\$\$?([^$]+)\$\$?", lambda tex: LatexNodes2Text().latex_to_text(tex[1]), text)
    return re.sub(r"\s*\n(?![-|]|\d\. )\s*", " ", text).strip()


def _teaching(blocks: list[Block]) -> Iterator[Slide]:
    """Every figure, and every Predict followed by the output that answers it."""
    awaiting_answer = False
    for k, block in enumerate(blocks):
        before = _prose(blocks[:k][::-1], block.heading)[:1]
        after = _prose(blocks[k + 1 :], block.heading)
        if block.is_predict:
            question = plain(block.text).removeprefix("Predict.").strip()
            notes = f"{_say(before)}\n\nTake a vote before you go on.\n\nThe answer: {_say(after)}"
            yield Slide("Predict", notes.strip(), question=question)
            awaiting_answer = True
        elif block.picture:
            notes = _say(before + after) or block.description
            yield Slide(block.heading, notes, picture=block.picture, description=block.description)
            awaiting_answer = False
        elif block.printed and awaiting_answer and block.printed.count("\n") < _MOST_LINES:
            yield Slide(block.heading, _say(after or before), printed=block.printed)
        elif block.is_prose and blocks[k - 1].printed:  # the text that discusses the answer
            awaiting_answer = False


def _prose(blocks: list[Block], heading: str) -> list[Block]:
    """The first stretch of text among these blocks that is in the same section."""
    section = list(takewhile(lambda block: block.heading == heading, blocks))
    start = next((k for k, block in enumerate(section) if block.is_prose), len(section))
    return list(takewhile(lambda block: block.is_prose, section[start:]))


def _say(blocks: list[Block]) -> str:
    return "\n\n".join(plain(block.text) for block in blocks if block.text)


def _bullets(text: str) -> list[str]:
    return re.findall(r"^(?:-|\d\.) (.*(?:\n  .*)*)", text, re.MULTILINE)


def _blocks(notebook: NotebookNode) -> Iterator[Block]:
    heading = ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield from (_output(heading, cell, output) for output in cell.outputs)
            continue
        for text in map(str.strip, _FOLDED_OR_CODE.sub("", cell.source).split("\n\n")):
            if text.startswith("#"):
                heading = text.lstrip("# ")
            elif diagram := re.fullmatch(r"!\[(.*)\]\((.*)\)", text, re.DOTALL):
                yield Block(heading, picture=LESSONS / diagram[2], description=plain(diagram[1]))
            elif text:
                yield Block(heading, text)


def _output(heading: str, cell: NotebookNode, output: NotebookNode) -> Block:
    data = output.get("data", {})
    if "image/png" in data:
        description = cell.metadata.mystnb.image.alt
        return Block(heading, picture=base64.b64decode(data["image/png"]), description=description)
    return Block(heading, printed=(output.get("text") or data["text/plain"]).rstrip())

"""The glossary, gathered from the list of new terms in each lesson's recap."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from myst_parser.mdit_to_docutils.base import default_slugify

GLOSSARY = Path(__file__).parents[2] / "book" / "glossary.md"
NEW_TERMS = re.compile(r"<details><summary>New terms</summary>(.*?)</details>", re.DOTALL)
_ENTRY = re.compile(r"^- \*\*(.+?)\*\*: (.*(?:\n  .*)*)", re.MULTILINE)
_CODE = re.compile(r"```.*?```", re.DOTALL)
_ALSO_CALLED = {"Confidence interval": ["interval"], "Collapsed run": ["collapse", "collapsed"]}


def new_terms(source: Path) -> dict[str, str]:
    """Each term's definition."""
    listed = "".join(NEW_TERMS.findall(source.read_text(encoding="utf-8")))
    return {term: re.sub("<!--.*?-->", "", meaning) for term, meaning in _ENTRY.findall(listed)}


def pattern(term: str) -> str:
    """Matches any use of a term, or of its short form in brackets: Standard deviation (SD)."""
    patterns = []
    for spelling in [*term.rstrip(")").split(" ("), *_ALSO_CALLED.get(term, [])]:
        words = re.escape(spelling.removesuffix("s") if " " in spelling else spelling)
        words = words.replace(r"\ ", r"\s+")
        case = "" if spelling.isupper() else "i"
        patterns.append(rf"(?{case}:(?<![\w-]){words}(e?s)?\b)")
    return "|".join(patterns)


def bold_words(text: str) -> list[str]:
    """What is bold inside a sentence, which is how a term is taught."""
    text = _CODE.sub("", text)
    bold = [" ".join(words.split()) for words in re.findall(r"\*\*(.+?)\*\*", text, re.DOTALL)]
    return [words for words in bold if words[-1] not in ".:?" and words != "You will learn to"]


def where_taught(term: str, source: Path) -> str:
    """A link to the section that has the term in bold, by preference on its own."""
    text = _CODE.sub("", source.read_text(encoding="utf-8"))
    sections = re.findall(r"^#+ (.*)\n((?:(?!#).*\n)*)", NEW_TERMS.sub("", text), re.MULTILINE)
    for matches in (re.fullmatch, re.search):
        for heading, body in sections:
            if any(matches(pattern(term), words) for words in bold_words(body)):
                place = f"../lessons/{source.stem}.ipynb#{default_slugify(heading)}"
                return f"[Lesson {source.name[:2]}: {heading.split('. ')[-1]}]({place})"
    raise ValueError(f"{source.name} never has its term {term!r} in bold.")


def page(sources: Iterable[Path]) -> str:
    entries = [
        f"{term}\n  {meaning[0].upper()}{meaning[1:]}\n  {where_taught(term, source)}\n"
        for source in sources
        for term, meaning in new_terms(source).items()
    ]
    entries.sort(key=str.casefold)
    letters = {letter: "\n".join(own) for letter, own in groupby(entries, lambda e: e[0].upper())}
    a_to_z = " · ".join(f"[{letter}](#{letter.lower()})" for letter in letters)
    sections = [f"## {letter}\n\n```{{glossary}}\n{own}```\n" for letter, own in letters.items()]
    start = f"# Glossary\n\nEach term links to the section that teaches it.\n\n{a_to_z}\n"
    return "\n".join([start, *sections])

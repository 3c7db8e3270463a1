"""The glossary, gathered from the list of new terms in each lesson's recap."""

import re
from collections.abc import Iterable
from pathlib import Path

GLOSSARY = Path(__file__).parents[2] / "book" / "glossary.md"
NEW_TERMS = re.compile(r"<details><summary>New terms</summary>(.*?)</details>", re.DOTALL)
_ENTRY = re.compile(r"^- \*\*(.+?)\*\*: (.*(?:\n  .*)*)", re.MULTILINE)


def new_terms(source: Path) -> dict[str, str]:
    """Each term's definition."""
    listed = "".join(NEW_TERMS.findall(source.read_text(encoding="utf-8")))
    return {term: re.sub("<!--.*?-->", "", meaning) for term, meaning in _ENTRY.findall(listed)}


def page(sources: Iterable[Path]) -> str:
    entries = []
    for source in sources:
        link = f"[{source.name[:2]}](../lessons/{source.stem}.ipynb)"
        for term, meaning in new_terms(source).items():
            entries.append(f"{term} ({link})\n: {meaning[0].upper()}{meaning[1:]}\n")
    start = "# Glossary\n\nThe number after each term is the lesson that introduces it.\n"
    return "\n".join([start, *sorted(entries, key=str.casefold)])

"""Each page's sections as plain prose, for book/_static/search.js to rank and quote."""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from tools.building.glossary import new_terms
from tools.building.lessons import LESSONS

_NOT_PROSE = ".headerlink, .viewcode-link, .math, .cell, pre, summary, .how-to-run, .read-the-code"


def write_search_index(html: Path, names: list[str]) -> None:
    pages = [_describe(html, name) for name in sorted(names)]
    (html / "_static" / "search-pages.js").write_text(f"const PAGES = {json.dumps(pages)};")


def _describe(html: Path, name: str) -> dict[str, Any]:
    page = BeautifulSoup((html / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    (article,) = page.select("article.bd-article")
    for element in article.select(_NOT_PROSE):
        element.decompose()
    # Innermost first, so that each section keeps only its own text.
    places = reversed(article.select("section[id], dl.py:has(> dt[id])"))
    sections = [_take_out(place) for place in places][::-1]
    lesson = LESSONS.parent / f"{name}.md"
    terms = list(new_terms(lesson)) if lesson.parent == LESSONS else []
    return {"url": f"{name}.html", "terms": terms, "sections": sections}


def _take_out(place: Tag) -> dict[str, str]:
    heading = place.select("h1, h2, h3, h4, dt")[0].extract()
    is_function = heading.name == "dt"
    anchor = str((heading if is_function else place)["id"])
    for cell in place.select("td, th, dt"):
        cell.append(".")
    text = re.sub(r"\s+", " ", place.extract().get_text()).replace("..", ".").strip()
    return {
        "anchor": anchor,
        "heading": anchor if is_function else heading.get_text(),
        "text": text,
    }

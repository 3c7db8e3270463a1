"""The built book as one PDF. The browser prints each page, so it looks as it does on the site."""

import io
import re
from pathlib import Path

from playwright.sync_api import Browser, Page
from pypdf import PdfReader, PdfWriter
from pypdf.constants import PageLabelStyle

from tools.building.lessons import LESSONS

_MARGINS = dict.fromkeys(("top", "bottom", "left", "right"), "18mm")
_SCALE = 0.8  # so that a line of code fits
# Paper cannot unfold anything, or follow a link to a file on this computer.
_FOR_PAPER = """() => {
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    for (const link of document.querySelectorAll("a[href]")) {
        if (!link.href.startsWith("http")) link.removeAttribute("href");
    }
}"""
_PLAIN_PAGE = (
    "<style>body {{ font: 11pt/1.6 sans-serif }} td + td {{ padding-left: 2em }}</style>{}"
)


def listed_pages() -> list[str]:
    return re.findall(r"(?:root|file): (\S+)", (LESSONS.parent / "_toc.yml").read_text("utf-8"))


def whole_book(html: Path, names: list[str], browser: Browser) -> PdfWriter:
    with browser.new_page(color_scheme="light") as page:
        chapters = dict(_chapter(page, html / f"{name}.html") for name in names)
        book, rows = PdfWriter(), []
        for title, chapter in chapters.items():
            rows.append(f"<tr><td>{title}</td><td>{len(book.pages) + 1}</td></tr>")
            book.append(chapter, outline_item=title, import_outline=False)
        _number_the_pages(book, page)
        page.set_content(
            _PLAIN_PAGE.format(f"<h1>{next(iter(chapters))}</h1><table>{''.join(rows)}")
        )
        contents = _print(page)
    book.merge(0, contents)
    book.set_page_label(0, len(contents.pages) - 1, style=PageLabelStyle.LOWERCASE_ROMAN)
    book.set_page_label(
        len(contents.pages), len(book.pages) - 1, style=PageLabelStyle.DECIMAL, start=1
    )
    book.add_metadata({"/Title": next(iter(chapters))})
    book.compress_identical_objects()
    return book


def _chapter(page: Page, file: Path) -> tuple[str, PdfReader]:
    page.goto(file.resolve().as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate(_FOR_PAPER)
    return page.locator("article h1").first.inner_text().rstrip("#\n"), _print(page, scale=_SCALE)


def _number_the_pages(book: PdfWriter, page: Page) -> None:
    """Print as many empty pages with only a number, and lay them over the book's."""
    page.goto("about:blank")
    page.set_content('<div style="break-after: page; height: 1px"></div>' * len(book.pages))
    footer = '<div class="pageNumber" style="font: 9pt sans-serif; margin: 0 auto 4mm"></div>'
    numbers = _print(page, display_header_footer=True, header_template=" ", footer_template=footer)
    for sheet, number in zip(book.pages, numbers.pages, strict=True):
        sheet.merge_page(number)
        sheet.compress_content_streams()


def _print(page: Page, **options: object) -> PdfReader:
    printed = page.pdf(format="A4", margin=_MARGINS, **options)  # type: ignore[arg-type]
    return PdfReader(io.BytesIO(printed))

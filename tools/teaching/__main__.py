"""Add the slides, the question banks and the PDF to the built book: make kit"""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tools.building.kit_page import write_kit_page
from tools.building.lessons import LESSONS, sources
from tools.teaching import printing, question_banks, slides
from tools.teaching.outline import outline

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


def write_kit(html: Path, folder: Path, browser: Browser) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources():
        slides.deck(outline(source), browser).save(str(folder / f"{source.stem}.pptx"))
    (folder / "quizzes-for-moodle.xml").write_bytes(question_banks.moodle_xml(sources()))
    (folder / "quizzes-for-canvas.zip").write_bytes(question_banks.qti(sources()))
    printing.whole_book(html, printing.listed_pages(), browser).write(folder / "the-book.pdf")


def main() -> None:
    if not CHROMIUM:
        sys.exit("The kit needs Chromium or Chrome. Install one, or set CHROMIUM to its path.")
    html = LESSONS.parent / "_build" / "html"
    with sync_playwright() as playwright:
        write_kit(html, html / "kit", playwright.chromium.launch(executable_path=CHROMIUM))
    write_kit_page(html / "kit")
    print(f"The kit is in {html / 'kit'}. Copy a file elsewhere before you edit it.")


if __name__ == "__main__":
    main()

"""An outline as a PowerPoint file, whose text is real text that an instructor can edit."""

import io
from pathlib import Path
from typing import Any

import pptx
from PIL import Image
from playwright.sync_api import Browser
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Inches, Pt

from tools.teaching.outline import Slide

_TITLE_PAGE, _WITH_TEXT, _TITLE_ONLY = 0, 1, 5  # layouts of the default template
_WIDTH, _HEIGHT = Inches(13.333), Inches(7.5)
_LEFT, _TOP, _BODY_WIDTH, _BODY_HEIGHT = Inches(0.67), Inches(1.6), Inches(12), Inches(5.5)
_BLUE = RGBColor(0x0A, 0x5F, 0xA5)


def deck(slides: list[Slide], browser: Browser) -> Any:
    presentation = pptx.Presentation()
    _widen(presentation)
    presentation.core_properties.title = slides[0].title
    presentation.core_properties.author = "One Run Is Not a Result"
    presentation.core_properties.last_modified_by = presentation.core_properties.comments = ""
    for slide in slides:
        layout = _TITLE_PAGE if slide is slides[0] else _TITLE_ONLY if slide.picture else _WITH_TEXT
        page = presentation.slides.add_slide(presentation.slide_layouts[layout])
        page.shapes.title.text = slide.title
        font = page.shapes.title.text_frame.paragraphs[0].runs[0].font
        font.size, font.bold, font.color.rgb = Pt(44 if slide is slides[0] else 32), True, _BLUE
        page.notes_slide.notes_text_frame.text = slide.notes
        if slide is slides[0]:
            page.placeholders[1].text = "One Run Is Not a Result"
        elif slide.picture:
            png = _png(slide.picture, browser) if isinstance(slide.picture, Path) else slide.picture
            _add_picture(page, png, slide.description)
        else:
            _add_text(page.placeholders[1].text_frame, slide)
    return presentation


def _widen(presentation: Any) -> None:
    """The default template is for 4:3 screens."""
    stretch = _WIDTH / presentation.slide_width
    presentation.slide_width, presentation.slide_height = _WIDTH, _HEIGHT
    shapes = [
        (shape, shape.left, shape.top, shape.width, shape.height)
        for layout in [presentation.slide_master, *presentation.slide_layouts]
        for shape in layout.placeholders
    ]
    for shape, left, top, width, height in shapes:
        shape.left, shape.width = round(left * stretch), round(width * stretch)
        shape.top, shape.height = top, height


def _add_text(frame: Any, slide: Slide) -> None:
    frame.text = "\n".join(slide.bullets) or slide.question or slide.printed
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    for paragraph in frame.paragraphs:
        if slide.bullets:
            size, paragraph.space_after = 28 if len(frame.text) < 400 else 24, Pt(8)
        else:
            _remove_bullet(paragraph)
            size = 32
        if slide.question:
            paragraph.alignment = PP_ALIGN.CENTER
        if slide.printed:
            lines = slide.printed.splitlines()
            width = max(map(len, lines))
            width = width if "  " in slide.printed else min(width, 60)  # only a table cannot wrap
            size = max(14, min(26, 1350 // width, 230 // len(lines)))
        for run in paragraph.runs:
            run.font.size, run.font.name = Pt(size), "Courier New" if slide.printed else None


def _remove_bullet(paragraph: Any) -> None:
    properties = paragraph._p.get_or_add_pPr()  # python-pptx has no setting for this
    properties.attrib.update({"marL": "0", "indent": "0"})
    properties.append(properties.makeelement(qn("a:buNone"), {}))


def _add_picture(page: Any, png: bytes, description: str) -> None:
    width, height = Image.open(io.BytesIO(png)).size
    scale = min(_BODY_WIDTH / width, _BODY_HEIGHT / height)
    width, height = round(width * scale), round(height * scale)
    left, top = _LEFT + (_BODY_WIDTH - width) // 2, _TOP + (_BODY_HEIGHT - height) // 2
    picture = page.shapes.add_picture(io.BytesIO(png), left, top, width, height)
    picture._element.nvPicPr.cNvPr.set("descr", description)


def _png(diagram: Path, browser: Browser) -> bytes:
    with browser.new_page() as page:
        page.set_content(
            f"<style>svg {{ width: 1800px; height: auto }}</style>{diagram.read_text('utf-8')}"
        )
        return page.locator("svg").screenshot()

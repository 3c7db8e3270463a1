"""The question banks, read back as XML. The slides and the PDF are tested with the browser."""

import html
import io
import re
import zipfile

import pytest
from lxml import etree

pytest.importorskip("text2qti", reason="text2qti is absent; `make kit` installs it")

from tools.building.lessons import sources
from tools.teaching import question_banks
from tools.teaching.outline import outline, plain

QUESTIONS = [question for source in sources() for question in question_banks.questions(source)]
EXPECTED = [
    (question.text, [(option.text, option.reason, option.is_right) for option in question.options])
    for question in QUESTIONS
]


def as_shown(markup):
    """Without tags, and without the curly quotes and dashes that text2qti adds."""
    text = html.unescape(re.sub("</?p>", "", markup)).strip()
    return text.translate(str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."}))


def test_every_quiz_question_is_there_as_clean_text():
    assert len(QUESTIONS) == 3 * len(sources())
    for text, options in EXPECTED:
        assert sum(is_right for *_, is_right in options) == 1 and len(options) >= 3
        assert not re.search(r"<!--|\*\*|\]\(|\$|</", f"{text} {options}")


def test_moodles_file_holds_each_question_answer_and_reason():
    found = []
    for question in etree.fromstring(question_banks.moodle_xml(sources())):
        options = [
            (*map(as_shown, answer.xpath(".//text/text()")), answer.get("fraction") == "100")
            for answer in question.findall("answer")
        ]
        found.append((as_shown(question.findtext("questiontext/text")), options))
    assert found == EXPECTED


def test_canvass_package_holds_each_question_answer_and_reason():
    package = zipfile.ZipFile(io.BytesIO(question_banks.qti(sources())))
    name = etree.fromstring(package.read("imsmanifest.xml")).find(".//{*}file").get("href")
    found = []
    for item in etree.fromstring(package.read(name)).findall(".//{*}item"):
        right = item.find(".//{*}setvar").getparent().findtext(".//{*}varequal")
        options = []
        for label in item.findall(".//{*}response_label"):
            reason = item.find(f".//{{*}}itemfeedback[@ident='{label.get('ident')}_fb']")
            texts = [as_shown(each.findtext(".//{*}mattext")) for each in (label, reason)]
            options.append((*texts, label.get("ident") == right))
        found.append((as_shown(item.findtext(".//{*}mattext")), options))
    assert found == EXPECTED


@pytest.mark.parametrize("source", sources(), ids=lambda source: source.name[:2])
def test_a_deck_has_every_figure_and_prediction_with_notes(source):
    slides = outline(source)
    body = source.read_text(encoding="utf-8").partition("\n## Common mistakes")[0]
    by_title = {slide.title: slide for slide in slides}
    assert all(len(by_title[title].bullets) >= 3 for title in ["You will learn to", "Recap"])
    assert sum(bool(slide.question) for slide in slides) == body.count("> **Predict")
    assert sum(bool(slide.picture) for slide in slides) == body.count(".svg)") + body.count(" alt:")
    for slide in slides:
        assert len(slide.notes.split()) >= 8 and not slide.notes.endswith("The answer:")
        assert not re.search(
            r"<!--|\*\*|\]\(|\$|\\[a-z]{2}", f"{slide.notes} {' '.join(slide.bullets)}"
        )


def test_markdown_is_read_aloud():
    markdown = "A **gain** of 0.5<!--= x --> is *not* $\\sqrt{n}$ in\n[lesson 1](a.md), nor 2 * 3."
    assert plain(markdown) == "A gain of 0.5 is not √(n) in lesson 1, nor 2 * 3."

"""The quizzes in the formats that Moodle and Canvas import."""

import html
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import moodle_questions
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from tools.building.lessons import read_source
from tools.teaching.outline import plain

_QUESTION = re.compile(r"^\*\*(\d)\.\*\*(.*?)<details>", re.DOTALL | re.MULTILINE)
_OPTION = re.compile(r"<summary>[A-D]\. (.*?)</summary>\s*(\*\*(Yes|No)\..*?)</details>", re.DOTALL)


@dataclass
class Option:
    text: str
    reason: str
    is_right: bool


@dataclass
class Question:
    name: str
    text: str
    options: list[Option]


def questions(source: Path) -> list[Question]:
    found = []
    for cell in read_source(source).cells:
        options = [
            Option(_one_line(text), _one_line(reason), verdict == "Yes")
            for text, reason, verdict in _OPTION.findall(cell.source)
        ]
        if options:
            ((number, text),) = _QUESTION.findall(cell.source)
            name = f"Lesson {source.name[:2]}, question {number}"
            found.append(Question(name, _one_line(text), options))
    return found


def moodle_xml(sources: Iterable[Path]) -> bytes:
    quiz, file = moodle_questions.Quiz(), io.BytesIO()
    for question in (each for source in sources for each in questions(source)):
        entry = moodle_questions.MultipleChoiceQuestion(
            name=question.name, question_text=html.escape(question.text), default_mark=1
        )
        for option in question.options:
            percent = 100 * option.is_right
            entry.add_answer(percent, html.escape(option.text), html.escape(option.reason))
        quiz.add_question(entry)
    quiz.save(file)
    return file.getvalue()


def qti(sources: Iterable[Path]) -> bytes:
    """A QTI 1.2 package for Canvas. text2qti writes it, from its own kind of Markdown."""

    def escaped(text: str) -> str:
        return re.sub(r"([*_`\[\]\\$])", r"\\\1", text.replace("<", "&lt;"))

    lines = ["Quiz title: One Run Is Not a Result"]
    for question in (each for source in sources for each in questions(source)):
        lines += ["", f"Title: {question.name}", f"1.  {escaped(question.text)}"]
        for letter, option in zip("abcd", question.options, strict=False):
            lines.append(f"{'*' * option.is_right}{letter}) {escaped(option.text)}")
            lines.append(f"... {escaped(option.reason)}")
    return QTI(Quiz("\n".join(lines), config=Config())).zip_bytes()


def _one_line(markdown: str) -> str:
    return " ".join(plain(re.sub("</?code>", "", markdown)).split())

"""Find who handed in what, in a learning platform's unzipped bulk download."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

_NAMINGS = [
    r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_.*",  # Moodle
    r".*?_(?P<student>[^_]+)_attempt_\d{4}(-\d\d){5}.*",  # Blackboard
    r"(LATE_)?(?P<student>anon_[^_]+)_\d+_.*",  # Canvas, anonymous
    r"(?P<student>.+?)(_LATE)?_(?P<id>\d+)_(\d+_.*|(text|link)\.html)",  # Canvas
]


@dataclass
class Submission:
    file: str
    student: str
    platform_id: str
    cells: list[NotebookNode] = field(default_factory=list)
    problem: str = ""  # why it cannot be graded

    @property
    def owner(self) -> tuple[str, str]:
        return self.student, self.platform_id

    @property
    def identifier(self) -> str:
        """What the student typed, found without running anything."""
        typed = ""
        for cell in self.cells:
            if cell.cell_type == "code":
                for value in re.findall(r"^STUDENT_ID\s*=(.*)", cell.source, re.MULTILINE):
                    with suppress(ValueError, SyntaxError, TypeError):
                        typed = str(ast.literal_eval(value.strip()))
        return " ".join(typed.casefold().split())  # as the handouts do


def find_submissions(folder: Path) -> list[Submission]:
    """Every notebook, and one other file for each student who sent no notebook."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Unzip the download, and name its folder.")
    notebooks, others = [], {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith((".", "__MACOSX")) for part in parts):
            continue
        name = unicodedata.normalize("NFC", _encodable("/".join(parts)))
        submission = Submission(name, *who(name))
        if path.suffix.lower() != ".ipynb":
            submission.problem = "not a notebook"
            others[submission.owner] = submission
            continue
        try:
            submission.cells = _read_cells(path)
        except OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError:
            submission.problem = "corrupt file"
        notebooks.append(submission)
    for submission in notebooks:
        others.pop(submission.owner, None)
    return sorted([*notebooks, *others.values()], key=lambda each: each.file.casefold())


def who(file: str) -> tuple[str, str]:
    """The student, and the platform's number for them if it gives one."""
    for part in file.split("/"):
        for naming in _NAMINGS:
            if found := re.fullmatch(naming, part):
                return found["student"], found.groupdict().get("id", "")
    return (file.partition("/")[0] if "/" in file else Path(file).stem), ""


def _read_cells(path: Path) -> list[NotebookNode]:
    """Only each cell's text and pictures, and which cell of the handout it is, are believed."""
    cells = []
    for stored in json.loads(path.read_bytes())["cells"]:
        new = v4.new_code_cell if stored["cell_type"] == "code" else v4.new_markdown_cell
        cells.append(cell := new(_encodable("".join(stored["source"]))))
        claimed = stored.get("metadata", {}).get("nbgrader", {}).get("grade_id")
        cell.id = str(claimed or stored.get("id"))  # some editors keep only one of the two
        if cell.cell_type == "markdown":
            cell.attachments = stored.get("attachments") or {}
    return cells


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()

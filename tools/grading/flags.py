"""What an instructor should look at before releasing marks. A flag never changes a mark."""

import re
import unicodedata

from tools.grading.marking import Result

_SHORTEST_COPY = 60  # characters; two people may well write the same few words


def flag(results: list[Result]) -> None:
    readable = [result for result in results if result.cells]
    for result in readable:
        mine = result.submission
        if not mine.identifier:
            result.flags.append("no identifier")
        elif not _names(mine.identifier, mine.student + mine.platform_id):
            result.flags.append("identifier does not match the name in the file")
        for other in readable:
            theirs = other.submission
            if theirs.owner == mine.owner:
                if other is not result:
                    result.flags.append(f"also handed in {theirs.file}")
                continue
            if mine.identifier and mine.identifier == theirs.identifier:
                result.flags.append(f"same identifier as {theirs.student}")
            if _long_answers(result) & _long_answers(other):
                result.flags.append(f"same written answer as {theirs.student}")


def _names(identifier: str, student: str) -> bool:
    """Canvas turns Zoë Ng into ngzoe or ngzo, so look for each word with and without accents."""
    letters = "".join(_words(student))
    return all(
        "".join(_words(word)) in letters or re.sub(r"[^a-z0-9]", "", word) in letters
        for word in identifier.replace("-", " ").split()
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKD", text.casefold()))


def _long_answers(result: Result) -> set[str]:
    typed = (" ".join(cell.source for cell in cells) for cells in result.written.values())
    answers = (" ".join(_words(answer)) for answer in typed)
    return {answer for answer in answers if len(answer) >= _SHORTEST_COPY}

"""What a reader must know about some runs before trusting a figure drawn from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Remark:
    """A sentence that travels with the runs: to the terminal, the JSON and the report alike.

    An ``"input"`` remark says what was read or left out. A ``"caution"`` limits what the figures
    mean. A ``"failure"`` is about runs that have no score.
    """

    kind: Literal["input", "caution", "failure"]
    text: str

    def __str__(self) -> str:
        return self.text


def with_remarks(sentence: str, remarks: Iterable[Remark], separator: str = " ") -> str:
    return separator.join([sentence, *map(str, remarks)])

"""The checks behind the exercises. Each prints whether an answer is right and, if not, why."""

import copy
import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np


class Wrong(Exception):
    """Raised by a check, with what the reader should look at."""


def for_lesson(number: str, **facts: Any) -> SimpleNamespace:
    """A lesson's checks, with their own copy of the facts, so that you may reuse any name."""
    module, facts = import_module(f"{__name__}.lesson{number}"), copy.deepcopy(facts)
    names = [name for name in vars(module) if name.startswith("exercise_")]
    return SimpleNamespace(
        **{name: partial(_report, getattr(module, name), facts) for name in names}
    )


def _report(check: Callable[..., str], facts: dict[str, Any], answer: Any) -> None:
    """A check takes the answer, and then whichever facts its other parameters name."""
    try:
        wanted = list(inspect.signature(check).parameters)[1:]
        print("Correct.", check(attempted(answer), *(facts[name] for name in wanted)))
    except Wrong as problem:
        print("Not yet.", problem)
    except Exception as error:
        print(f"Not yet. Checking your answer raised {type(error).__name__}: {error}")


def attempted(answer: Any) -> Any:
    """Also call this on what a reader's function returns."""
    if answer is None or answer is ...:
        raise Wrong("Replace None with your answer, then run this cell again.")
    return answer


def close(answer: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Whether a number or an array has the expected shape and values."""
    return _shape(answer) == np.shape(expected) and np.allclose(
        np.asarray(answer, dtype=float), expected, 0, tolerance
    )


def expect(answer: Any, expected: Any, hint: str, *mistakes: tuple[Any, str]) -> None:
    """Accept the expected value. Explain a known mistake, given as (its value, what went wrong)."""
    if close(answer, expected):
        return
    for value, explanation in mistakes:
        if close(answer, value):
            raise Wrong(explanation)
    if _shape(answer) != np.shape(expected):
        wanted, got = _in_words(np.shape(expected)), _in_words(_shape(answer))
        raise Wrong(f"Expected {wanted}, but got {got or type(answer).__name__}. {hint}")
    if any(close(answer, np.round(expected, digits), 1e-12) for digits in range(2, 6)):
        raise Wrong("That looks rounded. Keep every digit, and round only when you print.")
    raise Wrong(f"That is not the right value. {hint}")


def expect_comparison(answer: Any, truth: Any, inputs: str) -> None:
    """Accept a comparison that matches ours. ``inputs`` names what decides the difference."""
    if close(answer.difference, -truth.difference):
        raise Wrong("The sign is reversed. The baseline goes first.")
    if not close(answer.difference, truth.difference):
        raise Wrong(f"The difference is not ours. Check {inputs}.")
    if not close(answer.interval, truth.interval) or answer.verdict != truth.verdict:
        raise Wrong("The interval or the verdict is not ours. Leave compare's other options alone.")


def _shape(answer: Any) -> tuple[int, ...] | None:
    try:
        return np.asarray(answer, dtype=float).shape
    except (TypeError, ValueError):
        return None


def _in_words(shape: tuple[int, ...] | None) -> str:
    if shape is None:
        return ""
    return " × ".join(map(str, shape)) + " numbers" if shape else "one number"

"""What counts as a seed, and as a list of them."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import Any

MOST_SEEDS = 100_000


def check_seed(seed: Any) -> int:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < 2**32:
        raise ValueError(f"{seed!r} is not a seed; use a whole number from 0 to {2**32 - 1}.")
    return int(seed)


def check_seeds(seeds: Any) -> list[int]:
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise ValueError(f"seeds is {seeds!r}; list them, as in seeds=[3, 7, 11] or range(12).")
    checked = [check_seed(seed) for seed in islice(seeds, MOST_SEEDS + 1)]
    if not 0 < len(checked) <= MOST_SEEDS:
        amount = "has too many entries" if checked else "is empty"
        raise ValueError(f"seeds {amount}; list from 1 to {MOST_SEEDS:,} seeds.")
    seed, times = Counter(checked).most_common(1)[0]
    if times > 1:
        raise ValueError(
            f"seeds lists {seed} {'twice' if times == 2 else f'{times} times'}, which repeats "
            "the same run and understates the spread; list each seed once."
        )
    return checked

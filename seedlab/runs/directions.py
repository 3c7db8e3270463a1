"""What a metric's name says about it: which way is better, and what values it can take."""

import re
from math import inf

from numpy.typing import NDArray

_SHARES = {"acc", "accuracy", "auc", "auroc", "bleu", "dice", "f1", "iou", "precision", "recall"}
_SHARES |= {"rouge", "match"}
_CORRELATIONS = {"corrcoef", "mcc"}
_HIGHER = _SHARES | _CORRELATIONS | {"r2", "reward"}
_LOWER = {"brier", "err", "error", "loss", "logloss", "mae", "mape", "mse", "perplexity", "rmse"}
_LOWER |= {"nll", "wer"}
# These make another quantity out of a metric: "neg_log_loss", "time_to_accuracy", "1-accuracy".
_DERIVED = {"neg", "negative", "minus", "drop", "gap", "delta", "diff", "reduction", "std", "sd"}
_DERIVED |= {"to", "at", "per", "until", "for", "of", "vs", "over", "inverse", "not", "non"}
_ARITHMETIC = re.compile(r"(^|[^\w.])\d+(\.\d+)?\s*[-−–/]|^\s*[-−–]|\s[-−–/]\s")
# These may follow a metric's name and leave it as it is: "accuracy_score", "f1_macro", "acc (%)".
_SUFFIXES = re.compile(
    r"train|val|valid|validation|dev|test|eval|best|final|last|mean|avg|median|macro|micro|weighted"
    r"|top\d*|score|norm|none|rate|pct|percent|epoch|l|ovr|ovo"
)


def higher_is_better(name: str) -> bool | None:
    """The name must end in a known metric, with nothing before it that could turn it around.

    So "val/Accuracy" gives True and "eval_loss" False, but "1-accuracy" and "score" give None.
    """
    words = [word for word in _words(name) if not _SUFFIXES.fullmatch(word)]
    higher, lower = bool(_HIGHER.intersection(words)), bool(_LOWER.intersection(words))
    if higher == lower or words[-1] not in _HIGHER | _LOWER:
        return None
    return None if _DERIVED.intersection(words) or _ARITHMETIC.search(str(name)) else higher


def known_direction(name: str, given: bool | None) -> bool:
    """For an analysis that cannot go on without knowing."""
    higher = higher_is_better(name) if given is None else given
    if higher is None:
        raise ValueError(f"Is a higher {name} better? Say so with `higher_is_better`.")
    return higher


def bounds(name: str, scores: NDArray) -> tuple[float, float]:
    """The narrowest range that a metric of this name can have, and that holds these scores."""
    words, ranges = set(_words(name)), []
    if higher_is_better(name) is None:
        return -inf, inf
    if words & _SHARES:
        ranges = [(0.0, 1.0), (0.0, 100.0)]
    elif words & _CORRELATIONS:
        ranges = [(-1.0, 1.0)]
    elif "r2" in words:
        ranges = [(-inf, 1.0)]
    elif words & _LOWER:
        ranges = [(0.0, inf)]
    fitting = ((low, high) for low, high in ranges if low <= scores.min() and scores.max() <= high)
    return next(fitting, (-inf, inf))


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return re.findall(r"[a-z]+[0-9]*", spaced.lower())

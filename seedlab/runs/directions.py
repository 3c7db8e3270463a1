"""Tell from a metric's name whether higher is better, or admit that the name does not say."""

import re

_HIGHER = {"acc", "accuracy", "auc", "auroc", "bleu", "f1", "precision", "r2", "recall", "rouge"}
_HIGHER |= {"corrcoef", "dice", "iou", "mcc", "reward"}
_LOWER = {"brier", "err", "error", "loss", "logloss", "mae", "mape", "mse", "perplexity", "rmse"}
_LOWER |= {"nll", "wer"}
# Words that turn a name around: "neg_log_loss", "accuracy_drop".
_REVERSING = {"neg", "negative", "minus", "drop", "gap", "delta", "diff", "reduction", "std", "sd"}


def higher_is_better(name: str) -> bool | None:
    """
    >>> [higher_is_better(name) for name in ("val/Accuracy", "eval_loss", "score")]
    [True, False, None]
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    words = set(re.findall(r"[a-z]+[0-9]*", spaced.lower()))
    higher, lower = bool(words & _HIGHER), bool(words & _LOWER)
    return None if higher == lower or words & _REVERSING else higher


def known_direction(name: str, given: bool | None) -> bool:
    """For an analysis that cannot go on without knowing."""
    higher = higher_is_better(name) if given is None else given
    if higher is None:
        raise ValueError(f"Is a higher {name} better? Say so with `higher_is_better`.")
    return higher

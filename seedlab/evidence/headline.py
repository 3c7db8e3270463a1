"""What some runs show, in the words that open both the report and the terminal's output."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seedlab.analyses.comparison import compare
from seedlab.runs.predictions import Predictions
from seedlab.runs.runs import Runs
from seedlab.runs.wording import count, significant

TOO_FEW = 0.1  # no finding, if one row can move a score by more than this share of its range


@dataclass(frozen=True)
class Headline:
    quote: str
    against_a_guess: str
    next_step: str
    good: bool  # whether there is a finding, and it beats the guess


def guessing(runs: Runs, guesses: list[Any] | None = None) -> Runs | None:
    """One run per split that always predicts its guess: by default, its own rows' mix or mean."""
    if not runs.predictions or next(iter(runs.predictions.values())).holds_outcomes:
        return None
    constant = {}
    for k, rows in runs.predictions.items():
        constant[k] = _constant(rows, _best_guess(rows) if guesses is None else guesses[k])
    columns = {"split": list(constant)} if "split" in runs.table else {"seed": [0]}
    metrics = {name: metric for name, metric in runs.metrics.items() if metric.has_formula}
    return Runs.assemble(columns, metrics, constant, part=runs.part, splits=runs.splits)


def _best_guess(rows: Predictions) -> Any:
    if rows.classes is None:
        return rows.truth.mean()
    return np.bincount(rows.truth, minlength=len(rows.classes)) / len(rows.truth)


def _constant(rows: Predictions, guess: Any) -> Predictions:
    if rows.classes is None:
        return replace(rows, predicted=np.full((1, len(rows.truth)), guess))
    probabilities = np.tile(guess, (1, len(rows.truth), 1))
    return replace(
        rows, predicted=probabilities.argmax(2), probabilities=probabilities, decisions=None
    )


def weight_of_one_row(truth: Any, classify: bool) -> float:
    """The most that one row counts for, when each class has an equal say."""
    sizes = np.unique(truth, return_counts=True)[1] if classify else np.array([len(truth)])
    return 1.0 if classify and len(sizes) < 2 else 1 / (len(sizes) * sizes.min())


def headline(runs: Runs, guess: Runs | None) -> Headline:
    metric, scores = runs.metric(), runs.values()
    weights = [weight_of_one_row(p.truth, p.classes is not None) for p in runs.predictions.values()]
    if not len(scores):
        return Headline("No finding: every run failed.", "", "Mend the recipe.", False)
    if max(weights, default=0) > TOO_FEW:
        quote = "No finding: too few rows, or too few of one class, were scored to mean much."
        return Headline(quote, "", "Collect more rows, or merge the rarest classes.", False)

    where = f" on the {runs.scored_on} rows" if runs.scored_on else ""
    where += f" of {runs.n_splits} splits" * (runs.n_splits > 1)
    quote = f"Over {count(len(scores), 'run')}{where}, {metric.name.replace('_', ' ')} "
    low, middle, high = (significant(each) for each in np.quantile(scores, [0, 0.5, 1]))
    quote += (
        f"was {middle}"
        if low == high
        else f"had a median of {middle} and ranged from {low} to {high}"
    )
    quote += f"; {count(runs.failed, 'more run')} failed." if runs.failed else "."
    quote += {True: " Higher is better.", False: " Lower is better.", None: ""}[
        metric.higher_is_better
    ]

    answer, good = _against(runs, guess)
    if not good:
        step = "Do not rely on this model yet. Check the features and the target, or add rows."
    elif runs.failed:
        step = "Find out why runs failed, before you quote the others."
    elif runs.part == "validation":
        step = (
            "Check the columns for leaks and settle every choice. Then score the test rows, once."
        )
    else:
        step = "Quote the spread with the score. To judge a change, compare it on these same rows."
    return Headline(quote, answer, step, good)


def _against(runs: Runs, guess: Runs | None) -> tuple[str, bool]:
    metric = runs.metric()
    if guess is None or metric.higher_is_better is None or not metric.has_formula or guess.failed:
        return "", True
    guessed = f"a constant guess, which scores {significant(guess.values().mean())}"
    lead = np.median(runs.values()) - guess.values().mean()
    if lead * (1 if metric.higher_is_better else -1) <= 1e-12 * abs(guess.values().mean()):
        return f"It is no better than {guessed}.", False
    try:
        shown = compare(guess, runs).verdict == "better"
    except ValueError:  # such as when the scored rows are all one group
        shown = False
    if shown:
        return f"It beats {guessed}.", True
    return f"It is not shown to beat {guessed}: its lead is within the luck of the rows.", False

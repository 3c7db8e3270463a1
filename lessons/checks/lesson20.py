from typing import Any

import numpy as np
import pandas as pd

import seedlab

from . import Wrong, close, expect, expect_comparison


def exercise_1(answer: Any, counts: dict[str, int]) -> str:
    old = pd.Series(np.repeat([1, 1, 0, 0], list(counts.values())))
    new = pd.Series(np.repeat([1, 0, 1, 0], list(counts.values())))
    gain = new - old
    expect(
        answer,
        gain.sem(),
        "List each question's gain, which is -1, 0 or 1, and take their standard error.",
        (np.hypot(old.sem(), new.sem()), "That is unpaired. Subtract question by question first."),
        (gain[gain != 0].sem(), "The questions on which they agree count too, as gains of zero."),
        (gain.abs().sem(), "A question that only the baseline got right is a gain of -1."),
        (gain.std(), "That is the SD of the gains. Turn it into a standard error."),
        (gain.sem(ddof=0), "Use the sample SD, with ddof=1."),
    )
    return "Four counts are enough to pair, where two scores are not."


def exercise_2(answer: Any, answers: pd.DataFrame) -> str:
    passage = answers.groupby("question")["passage"].first()

    def marks(*setting: Any) -> pd.Series:
        return _lines(answers, *setting).groupby("question")["exact_match"].mean()

    def clustered(values: pd.Series) -> float:
        totals = (values - values.mean()).groupby(passage).sum()
        return totals.std() * np.sqrt(len(totals)) / len(values)

    def needed(error: float, errors: float = 2.8) -> float:
        return len(passage) * (errors * error / 0.02) ** 2

    gain = marks("question-last", 0.0, "flan-t5-base") - marks("question-last", 0.0)
    prompts = marks("question-first", 0.7) - marks("question-last", 0.7)
    exact = needed(clustered(gain))
    expect(
        answer,
        np.ceil(exact),
        "Find the clustered standard error of the gain between the models, and use the rule.",
        (exact, "Questions come whole. Round up."),
        (np.floor(exact), "That falls just short of the rule. Round up."),
        (np.ceil(needed(gain.sem())), "That ignores the passages. Use clustered_se."),
        (np.ceil(needed(clustered(prompts))), "That is for our two prompts. Compare the models."),
        (
            np.ceil(needed(clustered(gain), 1.96)),
            "That finds the gain only half the time. Use 2.8.",
        ),
    )
    return "How many questions you need depends on what you compare."


def exercise_3(answer: Any, answers: pd.DataFrame) -> str:
    if not isinstance(answer, seedlab.Comparison):
        raise Wrong("Give what seedlab.compare returns, with nothing taken out of it.")
    if answer.over != "rows":
        raise Wrong(f"That is over {answer.over}. Use Runs.from_outcomes, with no seed column.")

    def compared(group: str | None) -> seedlab.Comparison:
        cold, warm = (
            seedlab.Runs.from_outcomes(
                _lines(answers, "question-first", temperature),
                metric="exact_match",
                row="question",
                group=group,
            )
            for temperature in (0.0, 0.7)
        )
        return seedlab.compare(cold, warm)

    for group, counted in [("passage", "passages"), (None, "questions")]:
        if close(answer.interval, compared(group).interval):
            raise Wrong(f"That counts {counted} as separate. The claim is about new articles.")
    expect_comparison(answer, compared("article"), "the prompt, and keep all four samples")
    return f"The verdict is '{answer.verdict}'. Now set your claim beside the solution's."


def _lines(
    answers: pd.DataFrame, prompt: str, temperature: float, model: str = "flan-t5-small"
) -> pd.DataFrame:
    setting = answers[["model", "prompt", "temperature"]]
    return answers[(setting == [model, prompt, temperature]).all(axis=1)]

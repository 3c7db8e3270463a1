import numpy as np
import pytest

from lesson_suite import LessonChecks

PAPER = "paper_interval = 0.7 + 2.31 * np.array([-1, 1]) * ({})"
# The lesson's own runs, scored on the metric that the exercise asks for.
OTHER_RUNS = (
    "a, b = (seedlab.Runs.from_frame({'accuracy': s}, metrics='accuracy') for s in (old, new))\n"
)
FORESTS = """
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier as Forest
digits = seedlab.freeze_split(*load_digits(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))
a, b = (seedlab.sweep(Forest(n), digits, seeds=range(12), metrics=['accuracy']) for n in (10, 15))
"""


class TestComparingTwoRecipes(LessonChecks):
    name = "10-comparing-two-recipes"
    wrong_answers = {
        1: [
            ("loss_chance = np.greater.outer(new_loss.values, old_loss.values).mean()", "lower"),
            ("loss_chance = (new_loss < old_loss).mean()", "by seed"),
            ("loss_chance = chance", "not the right value"),
        ],
        2: [
            (PAPER.format("np.hypot(0.8, 0.7)"), "single runs"),
            (PAPER.format("(0.8 + 0.7) / 5**0.5"), "squares"),
            (PAPER.format("0.8**2 / 5 + 0.7**2 / 5"), "square root"),
            (PAPER.format("np.hypot(0.8, 0.7) / 10**0.5"), "not ten"),
        ],
        3: [
            ("digits_result = 'better'", "what seedlab.compare returns"),
            ("digits_result = twelve", "Ask for 'accuracy'"),
            (OTHER_RUNS + "digits_result = seedlab.compare(a, b)", "margin=0.01"),
            (OTHER_RUNS + "digits_result = seedlab.compare(a, b, margin=0.01)", "Check the split"),
            (FORESTS + "digits_result = seedlab.compare(b, a, over='seeds', margin=0.01)", "first"),
        ],
    }

    def test_single_runs_with_a_shared_seed_disagree_on_the_winner(self, lesson):
        assert (lesson.gains < 0).sum() >= 2 and (lesson.gains > 0).sum() >= 2

    def test_shuffling_and_welch_agree_that_luck_could_have_done_it(self, lesson):
        assert lesson.in_tails.mean() == pytest.approx(lesson.welch.pvalue, abs=0.03)
        assert lesson.in_tails.mean() > 0.05

    def test_the_variances_add_and_the_standard_errors_do_not(self, lesson):
        first, second, both = lesson.wobble["SE"]
        assert max(first, second) < both < 0.8 * (first + second)
        assert both**2 == pytest.approx(first**2 + second**2, rel=0.06)
        assert both == pytest.approx(lesson.standard_error, rel=0.04)

    def test_compare_agrees_with_the_sums_by_hand(self, lesson):
        ends = lesson.difference - lesson.reach, lesson.difference + lesson.reach
        assert lesson.twelve.interval == pytest.approx(ends)
        assert lesson.twelve.p_value == pytest.approx(lesson.welch.pvalue)
        assert lesson.many.chance == pytest.approx(lesson.chance)

    def test_missed_collapses_fool_the_interval_but_not_the_verdict(self, lesson):
        assert lesson.fooled.interval.low > 0
        assert lesson.fooled.chance == pytest.approx(0.5)
        assert lesson.fooled.verdict == "inconclusive"

    def test_twelve_seeds_miss_a_real_gain_below_the_seed_sd(self, lesson):
        assert lesson.twelve.verdict == "inconclusive"
        assert set(lesson.SEEDS).isdisjoint(lesson.MANY_SEEDS)
        assert lesson.many.verdict == "better"
        assert lesson.many.difference < lesson.many_old.std() / 2

    def test_only_the_larger_sweep_shows_equivalence(self, lesson):
        assert [v.verdict for v in lesson.verdicts.values()] == ["inconclusive", "equivalent"]

    def test_the_sd_is_no_threshold(self, lesson):
        assert lesson.false_positives["gap > SD"][3] > 0.25
        assert lesson.found["gap > SD"].between(0.45, 0.62).all()
        assert lesson.found["gap > SD"][30] <= lesson.found["gap > SD"][3]

    def test_welch_holds_false_positives_down_and_finds_more_with_more_runs(self, lesson):
        assert lesson.false_positives["Welch"].max() < 0.06
        assert lesson.found["Welch"].is_monotonic_increasing
        assert lesson.found["Welch"][30] > 0.9

    def test_a_second_try_about_doubles_the_false_positives(self, lesson):
        assert 0.08 < lesson.either_try < 0.12
        assert lesson.either_try / lesson.first_try == pytest.approx(2, abs=0.3)

    def test_single_runs_often_reverse_the_ranking(self, lesson):
        assert 0.5 < lesson.chance < 0.65

    def test_log_loss_gives_the_opposite_verdict(self, lesson):
        runs = lesson.many_baseline, lesson.many_candidate
        result = lesson.seedlab.compare(*runs, "log_loss", over="seeds")
        assert result.verdict == "worse" and result.chance < 0.5

    def test_the_papers_multiplier_is_welchs_and_its_result_inconclusive(self, as_printed):
        unit = np.arange(-2, 3) / np.arange(5).std(ddof=1)
        welch = as_printed.stats.ttest_ind(89.2 + 0.8 * unit, 88.5 + 0.7 * unit, equal_var=False)
        ours = as_printed.solutions[1]["paper_interval"]
        assert ours == pytest.approx(tuple(welch.confidence_interval()), abs=0.003)
        assert ours[0] < 0 < ours[1]

    def test_more_trees_are_better_by_an_amount_that_may_not_matter(self, as_printed):
        result = as_printed.solutions[2]["digits_result"]
        assert result.verdict == "better"
        assert 0 < result.interval.low < result.margin < result.interval.high

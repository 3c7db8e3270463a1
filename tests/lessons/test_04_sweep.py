import numpy as np
import pytest

from lesson_suite import LessonChecks

TREE = """from sklearn.tree import DecisionTreeClassifier as Tree
s = seedlab.sweep({}, split, SEEDS).scores()
overstated_by = {}"""
RIGHT_TREE = "Tree(max_depth=4, max_features=3)"
TUMOURS = """from sklearn.datasets import load_breast_cancer
parts = seedlab.freeze_split(*load_breast_cancer(return_X_y=True), seed=0, sizes={})
s = seedlab.sweep(RandomForestClassifier(n_estimators=10), parts, range(20)).scores()
report = [s.min(), s.mean(), s.max(), s.std(ddof={})]"""


class TestSweep(LessonChecks):
    name = "04-sweep"
    wrong_answers = {
        1: [
            (TREE.format(RIGHT_TREE, "s.max() - s.min()"), "with the worst"),
            (TREE.format(RIGHT_TREE, "round(s.max() - s.mean(), 3)"), "rounded"),
            (TREE.format("Tree(max_features=3)", "s.max() - s.mean()"), "max_depth"),
            (TREE.format("lambda s: Tree(random_state=0)", "s.max() - s.mean()"), "is the same"),
        ],
        2: [
            (
                "v = many.to_numpy(); share_far_apart = (abs(v[:, None] - v) > 0.03).mean()",
                "itself",
            ),
            (
                "v = many.to_numpy(); share_far_apart = (v[:, None] - v > 0.03).sum() / 999e3",
                "half",
            ),
        ],
        3: [
            (TUMOURS.format((0.6, 0.2, 0.2), 0), "divides by n"),
            (TUMOURS.format((0.4, 0.3, 0.3), 1), "Check the split"),
            ("report = 0.96", "Expected 4 numbers"),
        ],
    }

    def test_log_loss_is_the_mean_charge_and_one_confident_mistake_dominates(self, lesson):
        assert lesson.charges.mean() == pytest.approx(
            lesson.log_loss(lesson.truth, lesson.p_review)
        )
        assert lesson.charges[2] > 0.75 * lesson.charges.sum()

    def test_the_seed_alone_moves_the_score_by_nearer_a_tenth_than_a_hundredth(self, lesson):
        assert np.ptp(lesson.scores) > 0.055

    def test_sweep_and_pandas_agree_with_the_loop(self, lesson):
        metrics = lesson.metrics
        np.testing.assert_allclose(lesson.runs.table[metrics], lesson.by_hand[metrics], rtol=1e-12)
        assert lesson.runs.scores().std() == pytest.approx(lesson.sd)

    def test_with_these_seeds_the_metrics_pick_different_winners(self, as_printed):
        scores, losses = as_printed.scores, as_printed.by_hand["log_loss"]
        assert losses[scores.idxmin()] < losses[scores.idxmax()] - 0.005

    def test_dividing_by_one_less_makes_up_the_shortfall(self, as_printed):
        assert as_printed.optional["by_three"] == pytest.approx(2 / 3, abs=0.02)
        assert as_printed.optional["by_two"] == pytest.approx(1, abs=0.03)

    def test_published_runs_scatter_about_as_widely(self, lesson):
        assert 0.5 < lesson.sd / lesson.published.scores().std() < 2

    def test_with_these_seeds_the_published_winner_is_not_ours(self, as_printed):
        assert as_printed.scores.idxmax() != as_printed.published.scores().idxmax()

    def test_twelve_runs_find_the_centre_of_a_thousand(self, lesson):
        assert abs(lesson.scores.mean() - lesson.many.mean()) < lesson.many.std() / 2
        assert lesson.many.skew() < 0

    def test_the_best_seeds_lose_their_lead_on_new_data(self, lesson):
        gap = lesson.means["best 50"] - lesson.means["worst 50"]
        assert abs(gap["next month"]) < gap["this month"] / 5

    def test_a_reused_model_hides_the_spread(self, lesson):
        assert len(set(lesson.reused)) == 1
        assert lesson.fresh.std() > 0.005

    def test_a_model_that_learns_nothing_is_stable(self, lesson):
        assert set(lesson.coarse.scores("balanced_accuracy")) == {0.5}

    def test_a_simple_rule_beats_the_mean_run_on_these_rows(self, lesson):
        assert lesson.rule_score > lesson.scores.mean()

    def test_no_forest_fails_on_the_real_table_and_the_seed_matters_there_too(self, as_printed):
        runs = as_printed.solutions[2]["forest_runs"]
        assert not runs.failed
        assert np.ptp(runs.scores("balanced_accuracy")) > 0.03

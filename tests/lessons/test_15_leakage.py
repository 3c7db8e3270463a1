import numpy as np
from sklearn.metrics import balanced_accuracy_score

from lesson_suite import LessonChecks

SIDES = "a, b = supplier[by_row.train.positions], supplier[by_row.validation.positions]\n"
STUMPS = """
from sklearn.tree import DecisionTreeClassifier as Tree
t, v = archive.train, archive.validation
trees = {c: Tree(max_depth=1).fit(t.X[[c]], t.y) for c in t.X}
"""
SCORES = (
    "from seedlab_checks.lesson15 import _diabetes_scores\nreported, truth = _diabetes_scores()\n"
)


class TestLeakage(LessonChecks):
    name = "15-leakage"
    wrong_answers = {
        1: [
            (SIDES + "share_familiar = np.isin(b, a).sum()", "a count"),
            (SIDES + "share_familiar = np.isin(a, b).mean()", "training rows"),
            (
                "share_familiar = np.isin(by_row.validation.positions, by_row.train.positions)"
                ".mean()",
                "Compare suppliers",
            ),
        ],
        2: [
            ("alone = {'review_minutes': 1.0}", "every column"),
            (STUMPS + "alone = {c: trees[c].score(v.X[[c]], v.y) for c in t.X}", "plain accuracy"),
            (
                STUMPS + "alone = {c: balanced_accuracy_score(t.y, trees[c].predict(t.X[[c]]))"
                " for c in t.X}",
                "training rows",
            ),
        ],
        3: [
            ("copy_optimism = fixed['feature'].optimism", "Expected 2 numbers"),
            (SCORES + "copy_optimism = reported", "Subtract the fresh"),
            (SCORES + "copy_optimism = truth - reported", "sign is reversed"),
            ("copy_optimism = [leaky['group'].optimism, 0]", "Check the rows"),
        ],
    }

    def test_every_run_seems_to_predict_coin_flips_and_none_can(self, lesson):
        assert lesson.by_hand["reported"].min() > 0.58
        assert np.abs(lesson.by_hand["fresh"] - 0.5).max() < 0.04

    def test_measure_agrees_with_the_loop(self, lesson):
        measured = lesson.leaky["selection"][["reported", "fresh"]]
        np.testing.assert_allclose(measured, lesson.by_hand.mean())

    def test_selecting_inside_the_pipeline_changes_only_the_reported_score(self, lesson):
        leaky, fixed = lesson.leaky["selection"], lesson.fixed["selection"]
        assert abs(fixed["reported"] - 0.5) < 0.04
        assert abs(fixed["fresh"] - leaky["fresh"]) < 0.015

    def test_the_scalers_leak_is_tiny_and_these_rows_are_a_little_hard(self, lesson):
        leaky, fixed = lesson.leaky["scaler"], lesson.fixed["scaler"]
        assert abs(leaky["reported"] - fixed["reported"]) < fixed["SD"] / 4
        assert -0.03 < leaky["optimism"] < 0
        assert -0.03 < fixed["optimism"] < 0

    def test_the_other_leaks_lie_far_outside_the_seed_spread(self, lesson):
        large = lesson.tables["Leaky"].drop("scaler")
        assert (large["optimism"] > np.maximum(3 * large["SD"], 0.05)).all()

    def test_each_fix_removes_the_optimism(self, lesson):
        leaky, fixed = (table["optimism"].drop("scaler") for table in lesson.tables.values())
        assert (fixed < 0.02).all()
        assert (fixed.abs() < leaky / 2).all()

    def test_the_widest_gap_left_is_the_split_by_time(self, as_printed):
        assert as_printed.tables["Fixed"]["optimism"].abs().idxmax() == "temporal"

    def test_over_many_timelines_only_the_random_split_flatters(self, as_printed):
        shuffled, in_order = as_printed.optional["optimism"].mean()
        assert shuffled > 0.1
        assert abs(in_order) < 0.015

    def test_only_the_random_split_shares_suppliers(self, lesson):
        def familiar(split):
            known = lesson.supplier[split.train.positions]
            return np.isin(lesson.supplier[split.validation.positions], known).mean()

        assert familiar(lesson.by_row) > 0.8
        assert familiar(lesson.by_supplier) == 0

    def test_only_the_split_by_time_judges_on_later_weeks(self, lesson):
        shuffled, in_order = lesson.shuffled, lesson.in_order
        assert shuffled.validation.X["week"].isin(shuffled.train.X["week"]).all()
        assert in_order.train.X["week"].max() < in_order.validation.X["week"].min()
        assert lesson.X_past["week"].max() < lesson.X_future["week"].min()

    def test_the_steadiest_result_is_the_most_wrong(self, lesson):
        table = lesson.tables["Leaky"]
        assert table["SD"].idxmin() == table["optimism"].idxmax() == "feature"
        assert table.loc["feature"].tolist() == [1, 0, 0.5, 0.5]

    def test_the_leaked_column_stops_the_forest_learning(self, lesson):
        forest = lesson.RandomForestClassifier(**lesson.forest.get_params())
        forest.set_params(random_state=lesson.SEEDS[0])
        forest.fit(lesson.archive.train.X, lesson.archive.train.y)
        assert not forest.predict(lesson.X_arriving).any()
        assert lesson.fixed["feature"]["fresh"] > 0.55

    def test_the_grouped_means_are_balanced_accuracy(self, lesson):
        labels = lesson.model.predict(lesson.X_fresh[:360])
        expected = balanced_accuracy_score(lesson.y_fresh[:360], labels)
        np.testing.assert_allclose(lesson.test_scores.iloc[0, -1], expected)

    def test_only_the_rows_that_chose_flatter_the_winner(self, lesson):
        chose, untouched, truth = lesson.stories.mean()
        assert 0.01 < chose - truth < 0.05
        assert abs(untouched - truth) < (chose - truth) / 3
        excess = lesson.stories.sub(lesson.stories["all fresh rows"], axis=0)
        assert (excess["rows that chose"] > 0).mean() > 0.7
        assert 0.3 < (excess["untouched rows"] > 0).mean() < 0.7

    def test_tuning_gains_more_than_tanh_did_in_lesson_14(self, lesson):
        chose, _, truth = lesson.stories.mean()
        assert chose - truth > 0.016

    def test_copying_first_raises_the_report_and_not_the_model(self, as_printed):
        solved = as_printed.solutions[2]
        gain = solved["means"].loc["copy first"] - solved["means"].loc["split first"]
        assert gain["reported"] > 0.1
        assert abs(gain["fresh"]) < 0.02
        lowest = solved["results"].groupby("design")["optimism"].min()
        assert lowest["split first"] < 0 < 0.1 < lowest["copy first"]

from unittest.mock import patch

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from lesson_suite import LessonChecks

PICKS = """
rng = np.random.default_rng(SEEDS[0])
pick = lambda: set({source}.choice(600, size=120, replace={replace}))
mean_shared = np.mean([len(pick() {operator} pick()) for _ in range({rounds})])
"""


def picks(source="rng", replace=False, operator="&", rounds=200):
    return PICKS.format(source=source, replace=replace, operator=operator, rounds=rounds)


def watch(lesson, X, y):
    """Fit scikit-learn's network with the first seed. Return it, and the rows as it read them."""
    ours = lesson.make_model(lesson.SEEDS[0]).get_params()
    model = MLPClassifier(**{k: v for k, v in ours.items() if k in MLPClassifier().get_params()})
    with patch.object(
        MLPClassifier, "_backprop", autospec=True, side_effect=MLPClassifier._backprop
    ) as step:
        model.fit(X.to_numpy(), y)
    names = {row.tobytes(): name for name, row in zip(X.index, X.to_numpy(), strict=True)}
    return model, [names[row.tobytes()] for call in step.call_args_list for row in call.args[1]]


class TestWhatASeedControls(LessonChecks):
    name = "02-what-a-seed-controls"
    wrong_answers = {
        1: [
            (picks(source="np.random.default_rng(SEEDS[0])"), "whole holdout"),
            (picks(replace=True), "replace=False"),
            (picks(rounds=1), "above the loop"),
            (picks(operator="|"), "either holdout"),
            (picks(operator="-"), "not the other"),
        ],
        2: [
            ("third_model = models[SEEDS[0]]", "their first model"),
            ("third_model = make_model(SEEDS[0])", "not fitted"),
            ("third_model = probabilities(SEEDS[0])", "the model itself"),
            ("third_model = make_model(SEEDS[2]).fit(X_train, y_train)", "exactly three fits"),
            (
                "third_model = make_model(np.random.RandomState(SEEDS[0]))\n"
                "third_model.fit(X_train, y_train).fit(X_train, y_train)",
                "their second model",
            ),
        ],
        3: [
            ("tumour_scores = [0.9] * 8", "Give a DataFrame"),
            (
                "tumour_scores = scores.rename(columns={scores.columns[2]: 'one row less'})",
                "first 400 rows",
            ),
            (
                "from seedlab_checks.lesson02 import _tumour_score as s\n"
                "tumour_scores = pd.DataFrame({'new seed': [s(seed) for seed in SEEDS]})\n"
                "tumour_scores['one row less'] = s(SEEDS[0])",
                "every row kept",
            ),
        ],
    }

    def test_a_generator_carries_on_and_a_new_one_starts_again(self, lesson):
        rng, again = (np.random.default_rng(lesson.SEEDS[0]) for _ in range(2))
        assert [*rng.random(3), *rng.random(3)] == list(again.random(6))

    def test_neighbouring_seeds_give_unrelated_streams(self, lesson):
        streams = [np.random.default_rng(lesson.SEEDS[0] + k).random(10_000) for k in (0, 1)]
        assert abs(np.corrcoef(streams)[0, 1]) < 0.05

    def test_network_is_scikit_learns_and_never_learns_from_its_holdout(self, lesson):
        theirs, read = watch(lesson, lesson.X_train, lesson.y_train)
        ours = lesson.models[lesson.SEEDS[0]]
        np.testing.assert_allclose(
            theirs.predict_proba(lesson.X_rest.to_numpy()), ours.predict_proba(lesson.X_rest)
        )
        assert set(lesson.X_train.index) - set(read) == lesson.first
        assert read[:480] != read[480:960] and set(read[:480]) == set(read[480:960])

    def test_initial_weights_alone_leave_one_row_with_both_labels(self, lesson):
        start, end = lesson.new_weights.iloc[0], lesson.new_weights.iloc[-1]
        assert 0.1 < np.ptp(end) < np.ptp(start)
        assert end.min() < 0.5 < end.max()

    def test_batch_order_alone_moves_that_row_but_less(self, lesson):
        assert 0.002 < np.ptp(lesson.new_order.iloc[-1]) < np.ptp(lesson.new_weights.iloc[-1]) / 3

    def test_with_neither_draw_the_runs_are_one(self, lesson):
        paths = lesson.follow_one_row(shuffle=False, init_seed=lesson.SEEDS[0])
        assert np.ptp(paths.iloc[-1]) == 0

    def test_the_kept_weights_are_the_best_on_the_holdout(self, lesson):
        for model in lesson.models.values():
            rows, marks = model.state_.holdout, model.history_["holdout_accuracy"]
            ours = model.score(lesson.X_train.iloc[rows], lesson.y_train.iloc[rows])
            assert ours == pytest.approx(marks.max())
            assert len(marks) - marks.idxmax() == 19

    def test_two_seeds_hold_out_mostly_different_rows_and_stop_apart(self, lesson):
        assert len(lesson.first & lesson.second) < len(lesson.first) / 2
        assert len({model.best_epoch_ for model in lesson.models.values()}) == 2

    def test_our_holdouts_share_what_blind_picking_gives(self, as_printed):
        low, high = np.percentile(as_printed.solutions[0]["counts"], [5, 95])
        assert low <= len(as_printed.first & as_printed.second) <= high

    def test_only_an_integer_repeats(self, lesson):
        assert lesson.repeats == {"None": False, "integer": True, "RandomState": False}

    def test_an_integer_is_a_new_generator_for_each_fit(self, lesson):
        twin = np.random.RandomState(lesson.SEEDS[0])
        assert np.array_equal(lesson.probabilities(twin), lesson.probabilities(lesson.SEEDS[0]))

    def test_an_unrelated_draw_disturbs_a_globally_seeded_model(self, lesson):
        np.random.seed(lesson.SEEDS[0])
        assert np.array_equal(lesson.probabilities(None), lesson.undisturbed)
        assert not np.allclose(lesson.undisturbed, lesson.disturbed, atol=0.01)

    def test_one_seed_is_repeatable_but_not_stable(self, lesson):
        spread = lesson.scores.max() - lesson.scores.min()
        assert spread["same seed"] == 0
        assert spread["new seed"] > 0.03
        assert spread["same seed, one row less"] > 0.03

    def test_one_row_less_changes_the_holdout_and_the_order(self, lesson):
        _, before = watch(lesson, lesson.X_train, lesson.y_train)
        _, read = watch(lesson, lesson.X_train.iloc[1:], lesson.y_train.iloc[1:])
        assert len(set(read) - set(before)) > 10
        assert lesson.replaced - {0} == set(read) - set(before)
        assert read[:32] != before[:32]

    def test_the_models_really_differ(self, lesson):
        assert np.ptp(lesson.truth) > 0.02

    def test_on_the_tumours_one_row_matters_far_less_than_the_seed(self, as_printed):
        spread = as_printed.solutions[2]["tumour_scores"].apply(np.ptp)
        assert spread["one row less"] < spread["new seed"] / 5
        assert spread["one row less"] < np.ptp(as_printed.scores.iloc[:, 2]) / 5

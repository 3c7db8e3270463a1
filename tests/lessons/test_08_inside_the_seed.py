from copy import deepcopy

import numpy as np
from sklearn.metrics import balanced_accuracy_score

import seedlab
from lesson_suite import LessonChecks

SHARE = "share = (many['best_epoch'] <= 3).mean()\n"
WINE = """
from seedlab_checks.lesson08 import _wine_runs
a, b = _wine_runs()
wine_table = a.assign(stopped=a.balanced_accuracy, fixed=b.balanced_accuracy)
"""


class TestInsideTheSeed(LessonChecks):
    name = "08-inside-the-seed"
    wrong_answers = {
        1: [
            ("holdout_sd = alone['holdout_seed'].std()", "earlier sweep"),
            ("holdout_sd = alone['random_state'].std()", "all five sources"),
        ],
        2: [
            (SHARE + "chance_of_none = 1 - (1 - share) ** 12", "at least one"),
            (SHARE + "chance_of_none = 1 - 12 * share", "multiply"),
            ("chance_of_none = (1 - (many['best_epoch'] < 3).mean()) ** 12", "exactly 3"),
        ],
        3: [
            ("wine_table = many", "Give a DataFrame"),
            (WINE + "wine_table['best_epoch'] = a.epochs", "how long each run lasted"),
            (WINE + "wine_table['stopped'] = a.log_loss", "holds log loss"),
            (WINE + "wine_table['stopped'] = b.balanced_accuracy", "fixed-length runs"),
            (WINE + "wine_table['fixed'] = a.balanced_accuracy", "max_iter=50"),
        ],
    }

    def test_the_weights_by_hand_are_scikit_learns(self, lesson):
        unmoved = lesson.unmoved[-1]
        for k, drawn in enumerate(lesson.weights):
            theirs = np.vstack([unmoved.coefs_[k], unmoved.intercepts_[k]])
            np.testing.assert_allclose(drawn, theirs, atol=1e-8)

    def test_the_run_by_hand_is_that_of_scikit_learn_and_of_network(self, lesson):
        for fitted in (lesson.model, lesson.network):
            assert fitted[-1].n_iter_ == lesson.epoch
            assert np.abs(fitted.predict_proba(lesson.validation.X) - lesson.kept).max() < 1e-10
        assert lesson.network[-1].best_epoch_ == lesson.best_epoch
        assert list(lesson.network[-1].state_.order) == list(lesson.order)

    def test_the_run_by_hand_misses_no_draw(self, as_printed):
        assert np.array_equal(as_printed.optional["theirs_next"], as_printed.optional["ours_next"])

    def test_our_stream_gives_the_second_of_two_runs_that_share_one(self, lesson):
        X, y = lesson.train.X, lesson.train.y
        shared = np.random.RandomState(lesson.SEEDS[0])
        second = seedlab.import_recipe(seedlab.Network, random_state=shared).fit(X, y).fit(X, y)
        ours = seedlab.import_recipe(seedlab.Network, random_state=deepcopy(lesson.stream))
        assert np.array_equal(ours.fit(X, y).predict_proba(X), second.predict_proba(X))

    def test_vary_agrees_with_setting_the_seed_by_hand(self, lesson):
        by_hand = lesson.by_hand.predict_proba(lesson.validation.X)[:, 1]
        np.testing.assert_allclose(by_hand, lesson.swept.probabilities().loc[lesson.SEEDS[1]])

    def test_every_source_moves_the_score_alone(self, lesson):
        sd = lesson.alone.std()
        assert sd.min() > 0.001
        assert sd["holdout_seed"] > sd["init_seed"] / 2
        assert sd.drop("random_state").sum() > 1.3 * sd["random_state"]

    def test_with_these_seeds_weights_and_holdout_lead_and_the_rest_sit_low(self, as_printed):
        alone, leaders = (
            as_printed.alone.drop(columns="random_state"),
            ["init_seed", "holdout_seed"],
        )
        assert set(alone.std().nlargest(2).index) == set(leaders)
        assert alone.drop(columns=leaders).mean().max() < alone[leaders].mean().min() - 0.02
        twelve = as_printed.many.loc[as_printed.SEEDS, "balanced_accuracy"]
        assert twelve.idxmin() == as_printed.SEEDS[0]

    def test_runs_that_keep_little_training_score_badly(self, lesson):
        means = lesson.by_band["mean"]
        assert means.is_monotonic_increasing
        assert means.iloc[0] < lesson.many["balanced_accuracy"].mean() - 0.02
        assert 20 < len(lesson.undertrained) < 100

    def test_a_run_outlasts_its_best_epoch_by_the_patience(self, lesson):
        assert set(lesson.many["epochs"] - lesson.many["best_epoch"]) == {19}
        assert set(lesson.many["status"]) == {"ok"}

    def test_undertrained_runs_were_learning_but_the_holdout_did_not_show_it(self, lesson):
        assert lesson.means["holdout"].idxmax() <= 3
        assert lesson.means["validation"][10] > lesson.many["balanced_accuracy"].mean()
        assert (lesson.real.loc[10] > lesson.watched.scores("balanced_accuracy")).mean() > 0.9

    def test_later_epochs_trade_catches_for_false_alarms(self, lesson):
        X = lesson.watched.models[0][:-1].transform(lesson.validation.X)
        needed = lesson.validation.y.to_numpy() == 1
        stages = [list(model[-1].staged_predict_proba(X)) for model in lesson.watched.models]
        early, late = (np.array([s[epoch - 1][:, 1] > 0.5 for s in stages]) for epoch in (3, 20))
        assert late[:, needed].mean() > early[:, needed].mean() + 0.1
        assert late[:, ~needed].mean() > early[:, ~needed].mean() + 0.03
        assert abs((late == needed).mean() - (early == needed).mean()) < 0.015

    def test_more_patience_rescues_few(self, lesson):
        assert lesson.remaining > 0.7 * len(lesson.undertrained)

    def test_the_fix_is_tested_on_new_seeds_at_the_median_best_epoch(self, lesson):
        assert set(lesson.NEW_SEEDS).isdisjoint(lesson.MANY_SEEDS)
        assert abs(lesson.many["best_epoch"].median() - 10) <= 1

    def test_a_fixed_number_of_epochs_removes_most_of_the_spread(self, lesson):
        before, after = (scores for _, scores in lesson.fix.loc["balanced_accuracy"].items())
        assert after["std"] < before["std"] / 2
        assert after["min"] > before["min"] + 0.04
        assert after["mean"] > before["mean"]
        losses = lesson.fix.loc[("log_loss", "mean")]
        assert losses["ten epochs"] < losses["early stopping"]

    def test_with_these_seeds_the_fix_has_the_worst_log_loss(self, as_printed):
        assert as_printed.fix.loc[("log_loss", "max")].idxmax() == "ten epochs"

    def test_log_loss_turns_upwards_while_balanced_accuracy_climbs(self, lesson):
        means = lesson.curves.query("epoch <= 20").groupby("epoch").mean()
        assert means["validation_log_loss"].idxmin() < 8
        assert means["validation_balanced_accuracy"].idxmax() > 14

    def test_a_wider_layer_changes_the_holdout(self, lesson):
        wider = seedlab.import_recipe(
            seedlab.Network, hidden_layer_sizes=(32, 12), random_state=lesson.SEEDS[0]
        ).fit(lesson.train.X, lesson.train.y)
        assert set(wider[-1].state_.holdout) != set(lesson.network[-1].state_.holdout)

    def test_a_fixed_epoch_narrows_the_spread_even_with_the_holdout_kept_out(self, as_printed):
        split, seeds = as_printed.split, as_printed.NEW_SEEDS[:48]
        runs = seedlab.sweep(as_printed.watched_recipe, split, seeds, keep_models=True)
        tenth = seedlab.learning_curves(runs, split, on="validation").query("epoch == 10")
        stopped = runs.scores("balanced_accuracy")
        assert tenth["validation_balanced_accuracy"].var() < 0.7 * stopped.var()

    def test_these_fresh_rows_are_a_little_easy(self, as_printed):
        def oracle(rows):
            flags = seedlab.true_probability(rows) > 0.5
            return balanced_accuracy_score(rows[seedlab.IMPORT_TARGET], flags)

        assert oracle(as_printed.fresh) > oracle(seedlab.draw_imports(100_000, seed=1)) + 0.005

    def test_on_the_wines_short_runs_score_worse_and_a_fixed_length_helps(self, as_printed):
        table, short = (as_printed.solutions[2][name] for name in ["wine_table", "short"])
        assert table["stopped"][short].mean() < table["stopped"][~short].mean() - 0.03
        assert table["fixed"].mean() > table["stopped"].mean() + 0.03
        assert table["fixed"].std() < table["stopped"].std() / 2

import numpy as np
import pytest

import seedlab
from lesson_suite import LessonChecks

LOSSES = "g = runs.scores('log_loss').unstack()\n"
SMALL = "seedlab.sweep(recipe, splits[:3], SEEDS[:3]), 'balanced_accuracy'"
OTHER_TABLE = "seedlab.sweep(logistic, splits[:10], range(6)), 'balanced_accuracy'"


class TestRepeatedSplits(LessonChecks):
    name = "07-repeated-splits"
    wrong_answers = {
        1: [
            (LOSSES + "training_sd = g.std(axis=1).mean()", "averages SDs"),
            (LOSSES + "training_sd = g.var(axis=1).mean()", "the variance"),
            (LOSSES + "training_sd = g.var().mean() ** 0.5", "down the columns"),
            ("training_sd = training_variance ** 0.5", "log_loss column"),
        ],
        2: [
            ("logistic_components = components.table", "nothing taken out"),
            (f"logistic_components = seedlab.variance_components({SMALL})", "whole list"),
            ("logistic_components = components", "not the scores of logistic"),
            ("logistic_components = seedlab.variance_components(runs, 'log_loss')", "balanced"),
        ],
        3: [
            ("cancer_components = 0.016", "nothing taken out"),
            ("cancer_components = components", "20 splits and 12 seeds"),
            (f"cancer_components = seedlab.variance_components({OTHER_TABLE})", "other scores"),
        ],
    }

    def test_means_of_twelve_seeds_still_differ_between_splits(self, lesson):
        assert np.ptp(lesson.split_means) > 0.05

    def test_shuffling_shows_that_splits_differ_but_not_that_seeds_do(self, lesson):
        matched = (lesson.shuffled >= lesson.pd.Series(lesson.real)).mean()
        assert matched["split"] < 0.005
        assert matched["seed"] > 0.05

    def test_variances_add_and_sds_do_not(self, lesson):
        split, training, both = lesson.toy.var()
        assert both == pytest.approx(split + training, rel=0.04)
        assert both**0.5 < 0.8 * (split**0.5 + training**0.5)

    def test_a_mean_keeps_one_nth_of_the_variance(self, lesson):
        np.testing.assert_allclose([n * kept for n, kept in lesson.kept.items()], 1, rtol=0.05)

    def test_the_luck_by_formula_is_the_luck_by_shuffling(self, lesson):
        assert lesson.luck**0.5 == pytest.approx(lesson.shuffled["split"].mean(), rel=0.1)

    def test_the_components_agree_with_the_three_steps(self, lesson):
        sds = lesson.components.table["sd"]
        assert sds["training"] == pytest.approx(lesson.training_variance**0.5)
        assert sds["split"] == pytest.approx(lesson.split_variance**0.5, abs=0.0003)

    def test_the_analysis_of_variance_by_hand_is_exact(self, as_printed):
        by_hand = [as_printed.optional[f"{name}_variance"] for name in ("exact_split", "residual")]
        variances = as_printed.components.table.loc[["split", "residual"], "variance"]
        np.testing.assert_allclose(variances, by_hand)

    def test_spreading_runs_over_splits_helps(self, as_printed):
        sd_of_mean = as_printed.optional["sd_of_mean"]
        assert sd_of_mean(4, 3) < 0.85 * sd_of_mean(1, 12)

    def test_the_grid_is_mostly_speckle_with_no_good_seeds(self, lesson):
        share = lesson.components.table["share"]
        assert share["residual"] > 0.75
        assert share["seed"] < 0.05

    def test_training_dominates_but_the_split_counts(self, lesson):
        table = lesson.components.table
        assert lesson.components.dominant == "training"
        assert 0 < table.sd_low["split"] < table.sd_high["split"] < table.sd_low["training"]

    def test_training_is_steadier_on_some_splits_such_as_the_frozen_one(self, lesson):
        sds = lesson.grid.std(axis=1)
        assert sds.max() > 2 * sds.min()
        frozen = seedlab.sweep(lesson.recipe, seedlab.import_split(), lesson.SEEDS)
        assert frozen.scores("balanced_accuracy").var() < lesson.training_variance

    def test_a_small_grid_cannot_rank_the_sources(self, lesson):
        runs = seedlab.sweep(lesson.recipe, lesson.splits[:3], lesson.SEEDS[:3])
        small = seedlab.variance_components(runs, "balanced_accuracy")
        assert small.dominant is None
        assert small.table.sd_high["split"] > small.table.sd_low["training"]

    def test_after_averaging_the_split_matters_as_much_as_luck(self, lesson):
        assert 1 < lesson.split_variance / lesson.luck < 3

    def test_the_splits_effect_on_log_loss_is_mostly_row_noise(self, lesson):
        own, fresh = lesson.loss_sds.loc["split"]
        assert fresh < own / 3
        own, fresh = lesson.loss_sds.loc["training"]
        assert fresh > own / 2

    def test_with_these_seeds_training_rows_move_balanced_accuracy(self, as_printed):
        assert as_printed.fresh_components.table.sd_low["split"] > 0.005

    def test_folds_of_a_stable_model_spread_like_the_networks_seeds(self, lesson):
        assert 0.75 < lesson.fold_scores.std() / np.sqrt(lesson.training_variance) < 1.33

    def test_row_noise_explains_the_spread_of_the_folds(self, lesson):
        assert {len(fold.validation) for fold in lesson.folds} == {lesson.actual.shape[1]}
        assert lesson.same_rows.std() < lesson.fold_scores.std() / 5
        assert 1 < lesson.same_model.std() / lesson.fold_scores.std() < 1.5

    def test_the_mean_of_the_folds_is_a_good_estimate(self, lesson):
        assert abs(lesson.fold_scores.mean() - lesson.same_rows.mean()) < 0.015

    def test_the_split_dominates_for_logistic_regression(self, lesson):
        runs = seedlab.sweep(lesson.logistic, lesson.splits[:5], lesson.SEEDS[:2])
        assert runs.seed_has_no_effect
        assert seedlab.variance_components(runs).dominant == "split"

    def test_on_real_patients_both_sources_matter_and_neither_dominates(self, as_printed):
        cancer = as_printed.solutions[2]["cancer_components"]
        assert cancer.dominant is None
        assert cancer.table.sd_low[["split", "training"]].min() > 0.005
        assert cancer.table.share["split"] > 2 * as_printed.components.table.share["split"]

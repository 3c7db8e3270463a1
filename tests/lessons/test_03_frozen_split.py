import numpy as np
import pytest

from lesson_suite import LessonChecks
from tools.building.diagrams import lesson03

FREEZE = "seedlab.freeze_split(X, y, "
SIZES = "sizes=(0.6, 0.2, 0.2))"
TUMOURS = """
from sklearn import datasets, neighbors, pipeline, preprocessing
table, fits = datasets.load_breast_cancer(return_X_y=True), []
for seed in range(1, 13):
    s = seedlab.freeze_split(*table, seed=seed, sizes=(0.6, 0.2, 0.2))
    m = pipeline.make_pipeline(preprocessing.StandardScaler(), neighbors.KNeighborsClassifier())
    fits.append((m.fit(s.train.X, s.train.y), s))
def score(model, part):
    return balanced_accuracy_score(part.y, model.predict(part.X))
"""


class TestFrozenSplit(LessonChecks):
    name = "03-frozen-split"
    wrong_answers = {
        1: [
            ("larger_split = split", "Check sizes"),
            ("larger_split = split.train", "nothing taken out"),
            (f"larger_split = {FREEZE}seed=SEEDS[0], {SIZES}", "SPLIT_SEED"),
            (f"larger_split = {FREEZE}seed=SPLIT_SEED, stratify=False, {SIZES}", "not stratified"),
            (
                f"larger_split = seedlab.freeze_split(edited, y, seed=SPLIT_SEED, {SIZES}",
                "unedited",
            ),
        ],
        2: [
            ("already_seen = X_test.index.isin(X_train.index).sum()", "with hers"),
            ("already_seen = X_test.index.isin(hers.train.X.index).mean()", "the share"),
            ("already_seen = hers.test.X.index.isin(X_train.index).sum()", "other way round"),
        ],
        3: [
            (
                TUMOURS
                + "split_scores = [m.score(s.validation.X, s.validation.y) for m, s in fits]",
                "plain accuracies",
            ),
            (TUMOURS + "split_scores = [score(m, s.test) for m, s in fits]", "on the test rows"),
            (
                TUMOURS + "split_scores = [score(m[1].fit(s.train.X, s.train.y), s.validation)"
                " for m, s in fits]",
                "without a scaler",
            ),
            ("split_scores = rule_scores", "pass the sizes"),
        ],
    }

    def test_stratifying_evens_out_the_classes(self, lesson):
        assert np.ptp(lesson.counts["at random"]) > 10
        assert lesson.counts["stratified"].nunique() == 1
        assert (lesson.mix["need_review"] - lesson.mix["rows"] * lesson.y.mean()).abs().max() < 1

    def test_every_batch_is_in_exactly_one_part(self, lesson):
        assert sorted(lesson.parts.index.get_level_values("batch_id")) == sorted(lesson.X.index)

    @pytest.mark.parametrize("name", ["train", "validation", "test"])
    def test_seedlab_makes_the_same_split(self, lesson, name):
        for split in [lesson.split, lesson.seedlab.import_split()]:
            assert getattr(split, name).X.equals(lesson.variables[f"X_{name}"])
            assert getattr(split, name).y.equals(lesson.variables[f"y_{name}"])

    def test_seedlab_makes_the_same_recipe(self, as_printed):
        for ours, theirs in zip(as_printed.optional["by_hand"], as_printed.model, strict=True):
            assert ours.get_params() == theirs.get_params()
        assert as_printed.optional["same"]

    def test_the_diagram_shows_the_real_sizes(self, as_printed):
        sizes = [len(as_printed.y_train), len(as_printed.y_validation), len(as_printed.y_test)]
        assert sizes == [lesson03.TRAIN, lesson03.VALIDATION, lesson03.TEST]
        assert as_printed.holdout_rows == lesson03.HOLDOUT

    def test_sorting_gives_an_unrelated_split(self, lesson):
        assert lesson.in_common / 360 == pytest.approx(0.3, abs=0.06)

    @pytest.mark.parametrize("method", ["by hand", "seedlab"])
    def test_only_the_rebuilt_split_keeps_its_fingerprint(self, lesson, method):
        codes = lesson.fingerprints[method]
        assert list(codes.index[codes == codes["original"]]) == ["original", "built again"]

    def test_the_scaler_learns_from_all_the_training_rows_and_no_others(self, lesson):
        averages = lesson.averages
        np.testing.assert_allclose(averages["scaler"], averages["training rows"])
        assert not np.isclose(averages["scaler"], averages["whole table"]).any()

    def test_the_network_learns_badly_without_the_scaler(self, lesson):
        means = lesson.scaling.mean()
        assert means["network alone"] == pytest.approx(0.5, abs=0.01)
        assert means["with the scaler"] > means["network alone"] + 0.02

    def test_the_inner_holdout_flatters_and_the_validation_rows_are_closer(self, lesson):
        error = lesson.accuracy.mean() - lesson.accuracy["fresh rows"].mean()
        assert error["inner holdout"] > 0.03
        assert -error["inner holdout"] < error["outer validation"] < 0
        assert lesson.accuracy.std().idxmax() == "inner holdout"

    def test_the_training_rows_are_easy_and_the_validation_rows_hard(self, lesson):
        def accuracy(X, y):
            return ((lesson.seedlab.true_probability(X) > 0.5) == y).mean()

        on_validation = accuracy(lesson.X_validation, lesson.y_validation)
        on_training = accuracy(lesson.X_train, lesson.y_train)
        assert on_validation < accuracy(lesson.X_fresh, lesson.y_fresh) < on_training

    def test_the_inner_holdout_flatters_on_other_tables_too(self, as_printed):
        X_fresh, y_fresh, gaps = as_printed.X_fresh[:10_000], as_printed.y_fresh[:10_000], []
        for seed in as_printed.SEEDS:
            rows = as_printed.seedlab.draw_imports(480, seed=seed)
            model = as_printed.seedlab.import_recipe(random_state=seed)
            model.fit(rows[X_fresh.columns], rows[y_fresh.name])
            gaps.append(model[-1].best_validation_score_ - model.score(X_fresh, y_fresh))
        assert np.mean(gaps) > 0.01

    def test_validation_accuracy_is_about_that_of_always_no(self, lesson):
        always_no = (lesson.y_validation == 0).mean()
        assert lesson.accuracy["outer validation"].mean() == pytest.approx(always_no, abs=0.01)

    def test_with_these_seeds_the_two_changes_cancel(self, as_printed):
        grid = as_printed.grid.to_numpy()
        assert (grid[:, 1] - grid[:, 0] > 0.015).all()
        assert (grid[1] - grid[0] < -0.015).all()
        assert abs(grid[1, 1] - grid[0, 0]) < 0.005

    def test_the_split_moves_a_score_without_any_training(self, lesson):
        assert np.ptp(lesson.rule_scores) > 0.05
        assert min(lesson.rule_scores) < lesson.rule_truth < max(lesson.rule_scores)

    def test_the_whole_table_suits_the_rule(self, lesson):
        on_table = lesson.balanced_accuracy_score(lesson.y, lesson.X["missing_cell_pct"] > 5)
        assert min(on_table, np.median(lesson.rule_scores)) > lesson.rule_truth + 0.01

    def test_the_split_moves_a_score_on_the_tumours_too(self, as_printed):
        assert np.ptp(as_printed.solutions[2]["split_scores"]) > 0.03

    def test_suppliers_stay_whole_and_the_mix_of_classes_may_differ(self, as_printed):
        split = as_printed.optional["supplier_split"]
        parts = [split.train, split.validation, split.test]
        assert sum(len(set(part.groups)) for part in parts) == len(as_printed.X) // 20
        assert np.ptp([part.y.mean() for part in parts]) > np.ptp(as_printed.mix["share"])

    def test_a_split_by_time_trains_on_the_past_and_needs_no_seed(self, as_printed):
        day = -as_printed.X["source_age_days"]
        split = as_printed.seedlab.freeze_split(as_printed.X, as_printed.y, time=day)
        assert day[split.train.names].max() < day[split.validation.names].min()
        assert day[split.validation.names].max() < day[split.test.names].min()

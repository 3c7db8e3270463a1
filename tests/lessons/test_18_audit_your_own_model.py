import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import seedlab
from lesson_suite import LessonChecks

DIFFERENCE = """
means = {}.groupby("Model")["Balanced Accuracy"].mean()
difference = means[{!r}] - means[{!r}]
"""
GUESS = """
def guess(seed):
    predicted = np.random.default_rng({seed}).choice(homes.columns, len(validation))
    return {{"balanced_accuracy": {score}}}
guess_runs = seedlab.sweep_function(guess, SEEDS)
"""
SEX = """
from seedlab_checks.lesson18 import _sex_study
forests, rule, one_median = _sex_study()
gains = {}
"""


class TestAuditYourOwnModel(LessonChecks):
    name = "18-audit-your-own-model"
    wrong_answers = {
        1: [
            (DIFFERENCE.format("export", "candidate", "baseline"), "crash"),
            (DIFFERENCE.format("export.iloc[:-2]", "baseline", "candidate"), "Turn it round"),
        ],
        2: [
            (
                GUESS.format(seed=0, score="balanced_accuracy_score(validation.y, predicted)"),
                "same score",
            ),
            (GUESS.format(seed="seed", score="np.mean(validation.y == predicted)"), "plain"),
            ("guess_runs = from_function", "whole of SEEDS"),
            ("guess_runs = baseline", "new generator"),
        ],
        3: [
            (SEX.format("forests"), "Subtract"),
            (SEX.format("rule - forests"), "Turn it round"),
            (SEX.format("forests - one_median"), "each species"),
            (SEX.format("forests.mean() - rule"), "8 numbers"),
            (SEX.format("np.ones(8) - rule"), "sex is no feature"),
        ],
    }

    def test_species_is_too_easy_a_target(self, as_printed):
        penguins = as_printed.penguins
        split = seedlab.freeze_split(penguins[as_printed.numbers], penguins["species"], seed=41027)
        recipe = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
        assert seedlab.sweep(recipe, split, [0]).scores().mean() > 0.95

    def test_the_pipeline_meets_missing_numbers_and_categories(self, lesson):
        X = lesson.train.X
        assert X[lesson.numbers].isna().any(axis=None)
        assert X[lesson.categories].isna().any(axis=None)
        assert lesson.baseline.failed == lesson.candidate.failed == 0

    def test_every_run_is_far_above_guessing(self, lesson):
        assert lesson.scores.min() > 0.5

    def test_each_run_with_a_far_higher_loss_ruled_out_one_birds_island(self, as_printed):
        X, y = as_printed.validation.X, as_printed.validation.y
        losses = as_printed.baseline.scores("log_loss")
        far = losses[losses > 1.5 * losses.median()]
        assert len(far) >= 2
        for seed in far.index:
            model = as_printed.forest(random_state=seed).fit(as_printed.train.X, as_printed.train.y)
            given = model.predict_proba(X)[np.arange(len(y)), np.searchsorted(model.classes_, y)]
            assert (given == 0).sum() == 1

    def test_only_adelies_change_label_and_they_are_guessed(self, lesson):
        table = lesson.by_species
        assert table["change_label"]["Adelie"] == seedlab.disagreement(lesson.baseline).changed > 10
        assert table["share_right"]["Adelie"] == pytest.approx(1 / 3, abs=0.06)
        assert (table["share_right"].drop("Adelie") == 1).all()
        assert (lesson.homes > 0).sum(axis=1).tolist() == [3, 1, 1]

    def test_a_dark_column_can_hide_a_change_of_label(self, lesson):
        assert (lesson.birds["changes"] & (lesson.birds["right"] == 0)).any()

    def test_the_species_rule_does_as_well_as_the_forest(self, lesson):
        assert lesson.scores.mean() < lesson.rule_score + 0.01
        assert lesson.old.scores().mean() < lesson.rule_on_test + 0.01

    def test_the_best_seed_alone_would_seem_to_beat_the_rule(self, as_printed):
        assert as_printed.scores.max() > as_printed.rule_score

    def test_sending_adelies_to_torgersen_beats_every_forest(self, lesson):
        best = max(lesson.scores.max(), lesson.candidate.scores().max())
        assert lesson.other_score > best + 0.1
        assert lesson.other_on_test > max(lesson.old.scores().max(), lesson.new.scores().max())
        for score in [lesson.rule_on_test, lesson.other_on_test]:
            assert f"scored {score:.3f}" in lesson.paragraph

    def test_the_optional_grid_keeps_the_test_rows_closed(self, as_printed):
        closed = set(as_printed.split.test.X.index)
        for split in as_printed.optional["splits"]:
            assert closed.isdisjoint([*split.train.X.index, *split.validation.X.index])

    def test_the_function_gives_the_sweeps_scores_and_predictions(self, lesson):
        runs = lesson.from_function
        np.testing.assert_allclose(runs.scores("balanced_accuracy"), lesson.scores.iloc[:4])
        np.testing.assert_array_equal(runs.labels(), lesson.labels.iloc[:4])

    def test_the_raw_column_overstates_the_spread(self, lesson):
        assert lesson.careless_sd > 3 * lesson.scores.std()
        without_crash = lesson.export.query("State != 'crashed'")["Balanced Accuracy"]
        assert without_crash.std() < lesson.careless_sd / 2

    def test_one_recipe_cannot_be_read_from_the_mixed_file(self, lesson, tmp_path):
        lesson.export.to_csv(tmp_path / "export.csv", index=False)
        with pytest.raises(ValueError, match=r"mixes recipes.*'Model'.*`by`.*`pool=True`"):
            seedlab.read_scores(tmp_path / "export.csv", "balanced_accuracy")

    def test_the_export_gives_back_the_real_runs_and_notes_the_mess(self, lesson):
        read = lesson.recipes
        assert list(read) == ["baseline", "candidate"]
        np.testing.assert_allclose(read["baseline"].scores(), lesson.scores, atol=5e-5)
        real = lesson.candidate.scores().iloc[:-1]
        np.testing.assert_allclose(read["candidate"].scores(), real, atol=5e-5)
        assert (len(read["candidate"]), read["candidate"].failed) == (12, 1)
        notes = lesson.from_export.sentence
        assert "left out as a summary (row 26)" in notes
        assert "Candidate: Failed, unfinished or empty: row 25." in notes
        assert lesson.from_export.over == "seeds"

    def test_the_audit_verifies_and_is_well_above_chance(self, lesson):
        audit = lesson.audit
        assert audit.verification.ok
        assert list(audit.runs.table["seed"]) == lesson.SEEDS
        assert [n for n, role in audit.columns.items() if role == "category"] == lesson.categories
        assert audit.runs.scores().median() > audit.guess["balanced_accuracy"] + 0.15

    def test_the_audit_prints_its_parts_in_the_order_that_we_read_them(self, lesson):
        roles, _, scores, finding = str(lesson.audit).split("\n\n")
        assert "target (classification): island" in roles
        assert {"median", "guess"} <= set(scores.splitlines()[0].split())
        assert "344 used" in scores
        assert "Rows per class" in scores
        assert "It beats a constant guess" in finding

    def test_the_planned_comparison_is_inconclusive_and_leaves_room_for_a_gain(self, lesson):
        result = lesson.result
        assert (result.verdict, result.over) == ("inconclusive", "seeds and rows")
        assert result.baseline.part == result.candidate.part == "test"
        assert result.interval.high > 0.03
        assert f"{result.difference:+.3f}" in lesson.paragraph

    def test_the_gate_does_not_pass_what_is_merely_not_shown_worse(self, lesson):
        assert not seedlab.gate(lesson.old, lesson.new, margin=0.01)

    def test_even_guessing_has_lucky_seeds(self, as_printed):
        assert as_printed.solutions[1]["guess_scores"].max() > 1 / 3 + 0.05

    def test_every_forest_beats_the_mass_rule_on_these_birds(self, as_printed):
        solved = as_printed.solutions[2]
        assert solved["sex_runs"].failed == 0
        assert (solved["gains"] > 0).all()

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import seedlab
from lesson_suite import LessonChecks

MEAN = "candidate_mean = export.query({!r})['Balanced Accuracy'].mean()"
GUESS = """
def guess(seed):
    predicted = np.random.default_rng({seed}).choice(homes.columns, len(validation))
    return {{"balanced_accuracy": {score}}}
guess_runs = seedlab.sweep_function(guess, SEEDS)
"""
GRID = "components = seedlab.variance_components(seedlab.sweep({}, {}, SEEDS[:4]), {!r})"


class TestAuditYourOwnModel(LessonChecks):
    name = "15-audit-your-own-model"
    wrong_answers = {
        1: [
            (MEAN.format("Model == 'candidate'"), "crash"),
            (MEAN.format("State == 'finished'"), "both recipes"),
        ],
        2: [
            (
                GUESS.format(seed=0, score="balanced_accuracy_score(validation.y, predicted)"),
                "Every run is the same",
            ),
            (GUESS.format(seed="seed", score="np.mean(validation.y == predicted)"), "plain"),
            ("guess_runs = from_function", "differ from those guesses"),
        ],
        3: [
            (GRID.format("forest()", "splits[:2]", "log_loss"), "balanced_accuracy"),
            (GRID.format("forest()", "splits[:2]", "balanced_accuracy"), "every split"),
            (GRID.format("forest(max_depth=1)", "splits", "balanced_accuracy"), "no settings"),
        ],
    }

    def test_species_is_too_easy_a_target(self, as_printed):
        penguins = as_printed.penguins
        split = seedlab.freeze_split(penguins[as_printed.numbers], penguins["species"], seed=41027)
        recipe = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
        assert seedlab.sweep(recipe, split, [0]).scores().mean() > 0.95

    def test_the_pipeline_meets_missing_numbers_and_categories(self, lesson):
        X = lesson.X
        assert X[lesson.numbers].isna().any(axis=None)
        assert X[lesson.categories].isna().any(axis=None)
        assert lesson.baseline.failed == lesson.candidate.failed == 0

    def test_every_run_is_far_above_guessing(self, lesson):
        assert lesson.scores.min() > 0.5

    def test_only_adelies_change_label_and_they_are_guessed(self, lesson):
        table = lesson.by_species
        assert table["change_label"]["Adelie"] == seedlab.disagreement(lesson.baseline).changed > 20
        assert table["share_right"]["Adelie"] == pytest.approx(1 / 3, abs=0.05)
        assert (table["share_right"].drop("Adelie") == 1).all()
        assert (lesson.homes > 0).sum(axis=1).tolist() == [3, 1, 1]

    def test_the_species_rule_does_as_well_as_the_forest(self, lesson):
        assert lesson.scores.min() < lesson.rule_score < lesson.scores.max() - 0.03
        assert lesson.scores.mean() < lesson.rule_score + 0.01
        assert lesson.old.scores().mean() < lesson.rule_on_test + 0.01

    def test_sending_adelies_to_torgersen_beats_every_forest(self, lesson):
        rule = lesson.validation.X["species"].map({**lesson.usual_home, "Adelie": "Torgersen"})
        score = lesson.balanced_accuracy_score(lesson.validation.y, rule)
        assert score > max(lesson.scores.max(), lesson.candidate.scores().max())

    def test_the_function_gives_the_sweeps_scores(self, lesson):
        np.testing.assert_allclose(lesson.from_function.scores(), lesson.scores)

    def test_the_raw_column_overstates_the_spread(self, lesson):
        assert lesson.careless_sd > 3 * lesson.scores.std()

    def test_one_recipe_cannot_be_read_from_the_mixed_file(self, lesson, tmp_path):
        lesson.export.to_csv(tmp_path / "export.csv", index=False)
        with pytest.raises(ValueError, match="mixes recipes"):
            seedlab.read_scores(tmp_path / "export.csv", "balanced_accuracy")

    def test_the_export_gives_back_the_real_runs_and_notes_the_mess(self, lesson):
        read = lesson.recipes
        assert list(read) == ["baseline", "candidate"]
        np.testing.assert_allclose(read["baseline"].scores(), lesson.scores, atol=5e-5)
        real = lesson.candidate.scores().iloc[:-1]
        np.testing.assert_allclose(read["candidate"].scores(), real, atol=5e-5)
        assert "Left out as a summary: row 26." in lesson.from_export.sentence
        assert "1 of 12 runs failed" in lesson.from_export.sentence

    def test_the_audit_verifies_and_is_well_above_chance(self, lesson):
        audit = lesson.audit
        assert audit.verification.ok
        assert list(audit.runs.table["seed"]) == lesson.SEEDS
        assert [n for n, role in audit.columns.items() if role == "category"] == lesson.categories
        assert audit.runs.scores().mean() > audit.chance["balanced_accuracy"] + 0.15

    def test_the_planned_comparison_is_inconclusive_and_leaves_room_for_a_gain(self, lesson):
        result = lesson.result
        assert (result.verdict, result.over) == ("inconclusive", "seeds and rows")
        assert result.baseline.part == result.candidate.part == "test"
        assert result.interval.high > 0.03
        assert f"{result.difference:+.3f}" in lesson.paragraph

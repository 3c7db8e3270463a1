import numpy as np
import pytest

from lesson_suite import LessonChecks

VOTES = "v = (probabilities > 0.5).sum()\n"
CUT = "y, cut = split.validation.y, mean_probability > split.train.y.mean()\n"
TUMOURS = """from sklearn.datasets import load_breast_cancer
parts = seedlab.freeze_split(*load_breast_cancer(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))
t = seedlab.ensemble(seedlab.sweep(recipe, parts, range(20)), on={!r}).table
changes = list(t.loc[{!r}] - t.loc[{!r}])"""


def gain(table, rival="average member"):
    """The ensemble's lead on each metric, positive where it is better."""
    return (table.loc["ensemble"] - table.loc[rival]) * [1, -1]


class TestEnsemble(LessonChecks):
    name = "06-ensemble"
    wrong_answers = {
        1: [
            (VOTES + "rows_that_differ = ((v >= 6) != ensemble_labels).sum()", "ties"),
            (VOTES + "rows_that_differ = ((v > 6) == ensemble_labels).sum()", "agree"),
            (VOTES + "rows_that_differ = ((v > 6) != ensemble_labels).mean()", "a share"),
        ],
        2: [
            ("score_at_new_cutoff = by_hand['balanced_accuracy']", "still cuts"),
            (CUT + "score_at_new_cutoff = balanced_accuracy_score(cut, y)", "swapped"),
            (CUT + "score_at_new_cutoff = (cut == y).mean()", "plain accuracy"),
        ],
        3: [
            (TUMOURS.format(None, "ensemble", "average member"), "validation rows"),
            (TUMOURS.format("test", "ensemble", "seed 0"), "one seed"),
            (TUMOURS.format("test", "average member", "ensemble"), "reversed"),
        ],
    }

    def test_seedlab_agrees_with_the_ensemble_by_hand(self, lesson):
        np.testing.assert_allclose(lesson.rehearsal.table.loc["ensemble"], lesson.by_hand)
        np.testing.assert_array_equal(lesson.rehearsal.labels, lesson.ensemble_labels)

    def test_size_is_studied_on_validation_rows(self, lesson):
        assert (lesson.many.part, lesson.final.members.part) == ("validation", "test")

    def test_with_these_seeds_the_ensemble_beats_both_rivals(self, as_printed):
        assert (gain(as_printed.final.table) > 0).all()
        assert (gain(as_printed.final.table, "seed 3") > 0).all()

    def test_the_outcome_depends_on_which_seed_is_the_rival(self, lesson):
        wins = lesson.outcomes[["beaten on labels", "beaten on loss"]]
        assert len(wins.drop_duplicates()) >= 3
        assert wins.all(axis=1).any()
        assert (~wins).all(axis=1).any()

    def test_the_ensemble_pays_less_on_every_row(self, lesson):
        assert (lesson.saving > 0).all()
        assert lesson.saving.mean() == pytest.approx(gain(lesson.rehearsal.table)["log_loss"])

    def test_the_saving_comes_from_disagreement(self, lesson):
        def saving(share_of_disagreement):
            mean = lesson.given_to_truth.mean(axis=0)
            members = mean + share_of_disagreement * (lesson.given_to_truth - mean)
            return -np.log(members).mean() - lesson.ensemble_charge.mean()

        assert saving(0) == pytest.approx(0, abs=1e-12)
        assert 0 < saving(0.5) < lesson.saving.mean() / 2

    def test_the_gain_over_the_average_member_is_real(self, lesson):
        real, estimate = gain(lesson.truth), gain(lesson.final.table)
        assert (real > 0.002).all()
        assert estimate["log_loss"] == pytest.approx(real["log_loss"], abs=0.003)

    def test_with_these_seeds_no_member_truly_has_a_lower_loss(self, as_printed):
        assert as_printed.true_together["log_loss"] < as_printed.true_members["log_loss"].min()

    def test_one_metric_truly_improves_while_the_other_worsens(self, lesson):
        higher = lesson.true_members > lesson.true_together
        assert higher.all(axis=1).sum() >= 4

    def test_members_that_flag_more_have_higher_balanced_accuracy(self, lesson):
        assert lesson.flagged.corr(lesson.true_members["balanced_accuracy"]) > 0.7

    def test_five_members_bring_most_of_the_gain(self, lesson):
        saved = lesson.sizes["mean"][1] - lesson.sizes["mean"]
        assert saved[5] > 0.75 * saved[30]
        assert saved[30] - saved[12] < 0.1 * saved[30]

    def test_more_members_narrow_the_band(self, lesson):
        width = lesson.sizes["max"] - lesson.sizes["min"]
        assert width[30] < width[5] / 1.5 < width[1] / 3

    def test_the_cutoff_does_more_for_balanced_accuracy_than_the_ensemble(self, lesson):
        labels = lesson.mean_probability > lesson.split.train.y.mean()
        moved = lesson.balanced_accuracy_score(lesson.split.validation.y, labels)
        by_cutoff = moved - lesson.by_hand["balanced_accuracy"]
        assert by_cutoff > max(gain(lesson.rehearsal.table)["balanced_accuracy"], 0.02)

    def test_ensembles_disagree_far_less_than_single_runs(self, lesson):
        labels = lesson.many.probabilities().to_numpy().reshape(-1, 12, 360).mean(axis=1) > 0.5
        between_ensembles = (labels[1:] != labels[:-1]).mean()
        assert 0 < between_ensembles < lesson.seedlab.disagreement(lesson.many).pairwise / 2

    def test_the_ensembles_probabilities_roughly_come_true(self, lesson):
        table = lesson.calibration
        np.testing.assert_allclose(table["said"], table["needed_review"], atol=0.07)

    def test_the_cutoff_flags_far_fewer_rows_than_need_review(self, lesson):
        assert lesson.ensemble_flagged < 0.7 * lesson.fresh_y.mean()
        assert lesson.answers.query("needed_review == 1")["said"].median() < 0.5

    def test_on_the_real_table_the_gain_in_labels_is_less_than_one_row(self, as_printed):
        solved = as_printed.solutions[2]
        on_labels, on_loss = solved["changes"]
        cheapest_row = 0.5 / np.bincount(solved["tumours"].test.y).max()
        assert 0 < on_labels < cheapest_row
        assert on_loss < -0.01

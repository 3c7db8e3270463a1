import numpy as np
import pandas as pd
import pytest

from lesson_suite import LessonChecks
from lesson_suite.running import answer, exercises

QUEUES = "old, new = labels.iloc[0], labels.iloc[1]\n"
TUMOURS = """from sklearn.datasets import load_breast_cancer
parts = seedlab.freeze_split(*load_breast_cancer(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))
found = seedlab.disagreement(seedlab.sweep(recipe, parts, range({})))
report = {}"""


class TestRowDisagreement(LessonChecks):
    name = "05-row-disagreement"
    wrong_answers = {
        1: [
            ("changed_at_new_cutoff = changes.sum()", "old cutoff"),
            ("changed_at_new_cutoff = (probabilities > 0.3).any().sum()", "sends for review"),
            ("changed_at_new_cutoff = ((probabilities > 0.3).sum() < 12).sum()", "run passes"),
            ("changed_at_new_cutoff = ((probabilities > 0.3).nunique() > 1).mean()", "a share"),
        ],
        2: [
            (QUEUES + "share_in_both = new[old].mean()", "yesterday's queue"),
            (QUEUES + "share_in_both = (old & new).mean()", "all the rows"),
            (QUEUES + "share_in_both = (old == new).mean()", "agreement on all rows"),
        ],
        3: [
            (TUMOURS.format(20, "[found.changed, found.changed / 114]"), "Average over pairs"),
            (TUMOURS.format(20, "[found.pairwise, found.changed]"), "changed places"),
            (TUMOURS.format(12, "[found.changed, found.pairwise]"), "the seeds"),
        ],
    }

    def test_reusing_the_name_labels_in_exercise_1_does_not_fool_the_next_check(
        self, source, as_printed
    ):
        first, second, _ = exercises(source)
        names = dict(as_printed.variables)
        relabel = "labels = probabilities > 0.3\n"
        count = "changed_at_new_cutoff = (labels.nunique() > 1).sum()"
        assert answer(first, relabel + count, names).startswith("Correct.")

        verdict = answer(second, QUEUES + "share_in_both = old[new].mean()", names)
        assert round(names["share_in_both"], 3) == 0.734
        assert verdict.startswith("Not yet.") and "cutoff of 0.3" in verdict

        true_share = "old, new = runs.labels().to_numpy()[:2] == 1\nshare_in_both = old[new].mean()"
        assert answer(second, true_share, names).startswith("Correct.")
        assert round(names["share_in_both"], 3) == 0.281

    def test_the_matrices_by_hand_are_seedlabs(self, lesson):
        np.testing.assert_allclose(lesson.probabilities, lesson.runs.probabilities(), rtol=1e-12)
        np.testing.assert_array_equal(lesson.labels, lesson.runs.labels())

    def test_runs_with_the_same_score_differ_on_dozens_of_rows(self, lesson):
        assert lesson.closest["score_gap"].iloc[0] < 0.001
        assert lesson.closest["differ"].iloc[0] > 30

    def test_about_a_third_of_rows_change_over_twelve_seeds(self, lesson):
        assert lesson.changes.mean() == pytest.approx(1 / 3, abs=0.04)

    def test_nearly_every_review_is_reversed_by_some_seed(self, lesson):
        assert lesson.votes[lesson.changes].sum() / lesson.votes.sum() > 0.85

    def test_the_widest_rows_are_far_from_a_wobble_and_not_typical(self, lesson):
        assert (lesson.widest["min"] < 0.4).all()
        assert (lesson.widest["max"] > 0.6).all()
        assert lesson.widest["range"].min() > 2 * lesson.by_row["range"].median()

    def test_a_typical_row_that_changes_label_is_no_wobble_either(self, lesson):
        typical = lesson.by_row["range"][lesson.changes].median()
        assert 0.2 < typical < lesson.widest["range"].min()

    def test_the_chart_puts_each_count_of_votes_on_its_own_row(self, lesson):
        drawn = [label.get_text() for label in lesson.right.get_yticklabels()]
        assert drawn == list(lesson.widest.index)

    def test_the_count_grows_with_the_seeds(self, lesson):
        changed = lesson.growth["changed"]
        assert changed.is_monotonic_increasing
        assert changed[1000] > max(0.7, 1.5 * changed[12])

    def test_three_of_the_same_runs_give_a_much_smaller_count(self, as_printed):
        assert np.mean(as_printed.optional["counts"]) < 0.6 * as_printed.changes.sum()

    def test_pairwise_disagreement_does_not(self, lesson):
        settled = lesson.growth["pairwise"].loc[100:]
        np.testing.assert_allclose(settled, lesson.result.pairwise, atol=0.015)

    def test_ranges_grow_with_the_seeds_too(self, lesson):
        ranges = lesson.seedlab.disagreement(lesson.many).rows["range"]
        assert ranges.median() > 1.5 * lesson.by_row["range"].median()

    def test_votes_pairs_and_seedlab_agree(self, lesson):
        assert lesson.from_votes == pytest.approx(lesson.from_pairs)
        assert lesson.from_votes == pytest.approx(lesson.result.pairwise)
        assert lesson.changes.sum() == lesson.result.changed

    def test_the_estimate_holds_on_fresh_rows(self, lesson):
        assert lesson.fresh_pairwise == pytest.approx(lesson.result.pairwise, abs=0.015)

    def test_the_seeds_mostly_argue_over_close_calls(self, lesson):
        close_call = lesson.true_chance.between(0.3, 0.7)
        assert close_call[lesson.changes].mean() > 0.7
        assert close_call[~lesson.changes].mean() < 0.3

    def test_runs_that_agree_can_all_be_wrong(self, lesson):
        assert lesson.validation.y[lesson.votes == 0].mean() > 0.15

    def test_rounding_first_alters_labels(self, lesson):
        assert lesson.altered[1] > lesson.altered[2] > 0

    def test_more_rows_lie_near_the_lower_cutoff(self, lesson):
        def near(cutoff):
            return ((lesson.probabilities - cutoff).abs() < 0.05).to_numpy().sum()

        assert near(0.3) > 1.5 * near(0.5)

    def test_a_high_score_on_the_real_table_hides_changing_labels_too(self, as_printed):
        solved = as_printed.solutions[2]
        assert solved["tumour_runs"].scores("balanced_accuracy").min() > 0.9
        assert solved["found"].rows["changed"].head(8).all()

    def test_both_files_keep_every_digit(self, as_printed, folder):
        scores = pd.read_csv(folder / "output" / "seed_run_metrics.csv")
        pd.testing.assert_frame_equal(scores, as_printed.runs.table, rtol=1e-12, atol=0)
        examples = pd.read_csv(folder / "output" / "seed_disagreement_examples.csv")
        widest = as_printed.widest
        assert list(examples["batch_id"]) == list(widest.index)
        np.testing.assert_allclose(examples[widest.columns], widest, rtol=1e-12)

import json
import platform
from unittest.mock import patch

import numpy as np
import pytest

from lesson_suite import LessonChecks
from lesson_suite.guards import code_cells
from lesson_suite.running import execute
from tools.building.lessons import LESSONS

RULE = "rule = X['parse_error_pct'] > 1\n"
RARE = "rare_y, flag = rare['needs_manual_review'], rare['missing_cell_pct'] > 5\n"
TUMOURS = """
from sklearn.datasets import load_breast_cancer
tumours, benign = load_breast_cancer(return_X_y=True, as_frame=True)
score = balanced_accuracy_score(benign, tumours["mean smoothness"] < 0.1)
"""


class TestSetup(LessonChecks):
    name = "01-setup"
    wrong_answers = {
        1: [
            (RULE + "parse_score = (rule == y).mean()", "plain accuracy"),
            (RULE + "parse_score = rule[y == 1].mean()", "class 1 alone"),
            (RULE + "parse_score = balanced_accuracy_score(rule, y)", "swapped"),
            ("parse_score = balanced_accuracy_score(y, X['parse_error_pct'] >= 1)", "exactly 1"),
        ],
        2: [
            (RARE + "rare_accuracies = [rare_y.mean(), (flag != rare_y).mean()]", "are wrong"),
            (
                RARE + "rare_accuracies = [0.5, balanced_accuracy_score(rare_y, flag)]",
                "balanced accuracies",
            ),
            ("rare_accuracies = list(correct.mean())", "whole table"),
            ("rare_accuracies = 0.977", "Expected 2 numbers"),
        ],
        3: [
            (TUMOURS + "lead = score", "rule's own score"),
            (TUMOURS + "lead = score - 0.5", "chance level"),
            (TUMOURS + "lead = score - max(coin_scores)", "on the tumours"),
        ],
    }

    def test_the_printed_versions_are_the_pins(self, as_printed):
        pins = (LESSONS.parent / "requirements.txt").read_text(encoding="utf-8").splitlines()
        assert {f"{name}=={pinned}" for name, pinned in as_printed.PINNED.items()} <= set(pins)

    def test_other_versions_get_a_friendly_note(self, source, as_printed):
        cell = next(cell for cell in code_cells(source) if "importlib.metadata" in cell.source)
        versions = as_printed.PINNED | {"numpy": "2.0.0"}
        with patch("importlib.metadata.version", versions.get):
            note = execute(cell.source, dict(as_printed.variables))
        assert "'numpy': '2.0.0'" in note
        assert "Carry on" in note

    def test_the_versions_are_saved_but_not_shown(self, as_printed, folder, stored):
        saved = json.loads((folder / "output" / "versions.json").read_text(encoding="utf-8"))
        assert saved["python"] == platform.python_version()
        assert saved["platform"] == platform.platform()
        assert saved.keys() > as_printed.PINNED.keys()
        shown = str([cell.outputs for cell in code_cells(stored)])
        assert saved["platform"] not in shown

    def test_the_table_holds_no_impossible_values(self, lesson):
        assert lesson.X.ge(0).all(axis=None)
        assert lesson.X.filter(like="_pct").le(100).all(axis=None)
        assert 100_000 < lesson.X["rows_received"].max() < 1_000_000

    def test_always_no_is_right_about_seven_times_in_ten(self, lesson):
        assert round(lesson.correct["always no"].mean(), 1) == 0.7

    def test_the_two_scores_rank_the_rules_in_opposite_orders(self, lesson):
        assert lesson.correct.mean().idxmax() == "always no"
        assert lesson.by_hand.idxmax() == "missing cells"
        on_fresh_rows = lesson.truth.loc[["always no", "missing cells"]].idxmax()
        assert list(on_fresh_rows) == ["always no", "missing cells"]

    def test_scikit_learn_agrees_with_the_mean_of_the_classes(self, lesson):
        np.testing.assert_allclose(lesson.by_hand, lesson.from_sklearn)

    def test_a_coin_has_lucky_and_unlucky_days(self, lesson):
        assert min(lesson.coin_scores) < 0.49
        assert max(lesson.coin_scores) > 0.51

    def test_guesses_differ_in_accuracy_but_not_in_balanced_accuracy(self, lesson):
        guesses = lesson.truth.loc[["always yes", "coin", "always no"]]
        assert guesses["accuracy"].diff().min() > 0.15
        np.testing.assert_allclose(guesses["balanced accuracy"], 0.5, atol=0.006)

    def test_knowing_everything_adds_little_accuracy_to_always_no(self, lesson):
        accuracy = lesson.truth["accuracy"]
        assert accuracy.idxmax() == "all-knowing"
        assert accuracy["all-knowing"] - accuracy["always no"] < 0.05

    def test_the_best_cutoff_depends_on_the_score(self, lesson):
        best = lesson.by_cutoff.idxmax()
        assert best["balanced accuracy"] == pytest.approx(lesson.y.mean(), abs=0.02)
        assert best["accuracy"] == 0.5

    def test_a_seed_settles_the_tosses(self, lesson):
        def tosses(seed):
            coin = lesson.DummyClassifier(strategy="uniform", random_state=seed)
            return list(coin.fit(lesson.X, lesson.y).predict(lesson.X))

        assert tosses(lesson.SEEDS[0]) == tosses(lesson.SEEDS[0]) != tosses(lesson.SEEDS[1])

    def test_both_rules_beat_every_run_of_the_coin(self, lesson, as_printed):
        rules = lesson.by_hand["missing cells"], as_printed.solutions[0]["parse_score"]
        assert min(rules) > max(lesson.coin_scores)

    def test_a_rarer_class_rewards_giving_up(self, as_printed):
        gains = as_printed.solutions[1]["rare_accuracies"] - as_printed.correct.mean()
        assert gains["always no"] > 0.25 > 0.05 > abs(gains["missing cells"])

    def test_the_smoothness_rule_beats_the_luckiest_coin(self, as_printed):
        assert as_printed.solutions[2]["lead"] > 0.05

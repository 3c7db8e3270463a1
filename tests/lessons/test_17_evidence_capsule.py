import json

import numpy as np
import pytest
from bs4 import BeautifulSoup

import seedlab
from lesson_suite import LessonChecks

LARGER = "larger = capsule | {'seeds': list(range(20))"
NAMES = "altered = [n for n, h in manifest['files'].items() if "
WINE = """
from sklearn.datasets import load_wine
wine = load_wine(as_frame=True)
wine.frame.to_csv(work / "wrong.csv", index=False)
data = dict(
    file="wrong.csv",
    sha256=file_hash(work / "wrong.csv"),
    target="target",
    numbers=wine.feature_names,
)
criterion = capsule["criterion"] | dict(fixed="beforehand")
good = capsule | dict(data=data, criterion=criterion, question="Wine?", limitations=["One split."])
wine_study = save(good | dict({}), work / "wrong.json"), by_hand
"""


class TestEvidenceCapsule(LessonChecks):
    name = "17-evidence-capsule"
    wrong_answers = {
        1: [
            (LARGER + "}", "max_fits"),
            (LARGER + ", 'max_fits': 20}", "max_fits"),
            (LARGER + ", 'max_fits': 40, 'criterion': None}", "Leave criterion"),
            ("larger = capsule | {'seeds': range(20), 'max_fits': 40}", "not a range"),
        ],
        2: [
            (NAMES + "file_hash(bundle / n) != h]", "finds nothing"),
            (NAMES + "file_hash(forged / n) == h]", "still match"),
            ("altered = [forged / name for name in edited]", "list of names"),
        ],
        3: [
            ("wine_study = by_hand", "Give a pair"),
            ("wine_study = declared, by_hand", "wine columns"),
            (WINE.format("data=data | dict(sha256=capsule['data']['sha256'])"), "refuses it"),
            (WINE.format("seeds=[1, 2]"), "Leave seeds"),
            (WINE.format("criterion=capsule['criterion']"), "beforehand"),
            (WINE.format("limitations=capsule['limitations']"), "still about the two moons"),
            (WINE.format(""), "Sweep the wines"),
        ],
    }

    def test_the_book_runs_the_shipped_capsule_on_the_published_seeds(self, as_printed):
        shipped = json.loads((as_printed.shipped / "capsules/two-moons.json").read_bytes())
        assert as_printed.capsule == shipped
        assert shipped["format_version"] == 2
        assert list(as_printed.published.index) == as_printed.SEEDS

    def test_the_bundle_holds_the_lessons_seeds_and_matches_the_sweep_by_hand(self, lesson):
        assert list(lesson.ours.index) == lesson.SEEDS
        assert (len(lesson.split.train), len(lesson.split.validation)) == (180, 60)
        np.testing.assert_allclose(lesson.by_hand.scores("log_loss"), lesson.ours["log_loss"])
        np.testing.assert_allclose(lesson.is_right.mean(axis=1), lesson.ours["accuracy"])

    def test_accuracy_ties_where_loss_does_not(self, lesson):
        np.testing.assert_allclose(lesson.ours["correct"] / 60, lesson.ours["accuracy"])
        assert lesson.ours["correct"].nunique() < 9
        assert lesson.ours["log_loss"].round(6).is_unique

    def test_our_mean_is_close_to_the_published_one_and_our_spread_is_wider(self, lesson):
        ours, published = lesson.ours["accuracy"], lesson.published["accuracy"]
        assert abs(ours.mean() - published.mean()) < 0.025
        assert ours.std() > 2 * published.std() > 0

    def test_tied_runs_differ_on_fresh_rows(self, lesson):
        assert lesson.tied["correct"].nunique() == 1
        assert np.ptp(lesson.tied["fresh_accuracy"]) > 0.003

    def test_the_honest_bundle_verifies_and_meets_its_criterion(self, lesson, home):
        assert seedlab.verify(home / lesson.bundle).ok
        assert lesson.findings["criterion"]["met"]

    def test_the_plain_edit_fails_on_its_hashes(self, lesson, home, tmp_path):
        plain = lesson.shutil.copytree(home / lesson.forged, tmp_path / "plain")
        lesson.save(lesson.manifest, plain / "manifest.json")
        problems = seedlab.verify(plain).problems
        assert all(name in each for name, each in zip(lesson.edited, problems, strict=True))

    def test_the_rewritten_manifest_fails_on_recomputing_and_names_the_seed(self, lesson, home):
        problems = seedlab.verify(home / lesson.forged).problems
        worst = lesson.ours["accuracy"].idxmin()
        assert len(problems) == 2
        assert all("predictions" in each and str(worst) in each for each in problems)
        with pytest.raises(ValueError, match="predictions"):
            seedlab.render_report(home / lesson.forged)

    def test_false_words_verify_and_the_rerun_matches(self, lesson, home):
        stored = json.loads((home / lesson.rerun / "capsule.json").read_bytes())
        assert stored["criterion"]["fixed"] == "beforehand"
        assert seedlab.compare_bundles(home / lesson.bundle, home / lesson.rerun).ok

    def test_the_report_is_the_stored_one(self, lesson, home):
        assert lesson.page == (home / lesson.bundle / "report.html").read_text(encoding="utf-8")

    def test_the_report_answers_yes_to_only_the_first_of_four_questions(self, lesson):
        page = BeautifulSoup(lesson.page, "html.parser")
        cards = page.find("h2", string="What kind of evidence this is").find_next("ul")("li")
        assert [(card.contents[0].strip(), card.b.text) for card in cards] == [
            ("Executed and verified", "Yes"),
            ("Independently reproduced", "No"),
            ("Reviewed by a person", "No"),
            ("Archived", "No"),
        ]

    def test_a_range_of_exactly_one_row_meets_the_criterion(self, as_printed):
        assert 0 < 1 / 60 - as_printed.capsule["criterion"]["at_least"] < 1e-4

    def test_with_these_seeds_most_new_studies_fail_a_rule_drawn_to_fit(self, as_printed):
        assert as_printed.studies.shape == (50, 12)
        assert np.mean(np.ptp(as_printed.studies, axis=1) < as_printed.our_range) > 0.5

    def test_with_these_seeds_the_wines_tie_and_miss_the_criterion(self, as_printed):
        solved = as_printed.solutions[2]
        accuracy, losses = solved["wine_runs"].scores("accuracy"), solved["losses"]
        assert np.ptp(accuracy) == 0 < solved["wine_capsule"]["criterion"]["at_least"]
        assert losses.max() > 3 * losses.min()

    @pytest.fixture
    def home(self, lesson, tmp_path_factory):
        """The folder that the lesson ran in, to which its paths are relative."""
        folders = tmp_path_factory.getbasetemp().iterdir()
        return next(folder for folder in folders if (folder / lesson.work).is_dir())

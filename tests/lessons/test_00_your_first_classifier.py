import numpy as np
import pytest

from lesson_suite import LessonChecks

GENTOO = """
old = penguins.query("species == 'Gentoo' and year < 2009")
models = [KNeighborsClassifier(k).fit(old[BILL], old["sex"]) for k in (1, 3, 5, 7, 9)]
"""


class TestYourFirstClassifier(LessonChecks):
    """This lesson has no seeds, so a second run would be the same as the first."""

    name = "00-your-first-classifier"
    wrong_answers = {
        1: [
            ("sure_and_wrong = (answers.guess != answers.label).sum()", "all wrong guesses"),
            ("sure_and_wrong = answers.male.isin([0, 1]).sum()", "all sure guesses"),
            ("sure_and_wrong = 0", "either class"),
        ],
        2: [
            ("surprises = np.log([CAREFUL, BOLD]).mean(axis=1)", "Flip the sign"),
            ("surprises = -np.log([BOLD, CAREFUL]).mean(axis=1)", "reversed"),
            ("surprises = -np.log([np.mean(CAREFUL), np.mean(BOLD)])", "logarithms first"),
            ("surprises = -np.log([CAREFUL, BOLD]).sum(axis=1)", "totals"),
        ],
        3: [
            (GENTOO + "gentoo_scores = [m.score(old[BILL], old.sex) for m in models]", "training"),
            (GENTOO + "gentoo_scores = [m.score(X_held, y_held) for m in models]", "Gentoo rows"),
            ("gentoo_scores = 0.9", "Expected 5 numbers"),
        ],
    }

    def test_males_have_larger_bills_but_the_classes_overlap(self, as_printed):
        bills = as_printed.X_train.groupby(as_printed.y_train)
        assert (bills.mean().loc["male"] > bills.mean().loc["female"]).all()
        assert (bills.min().loc["male"] < bills.max().loc["female"]).all()

    def test_scikit_learn_copies_the_penguin_that_we_found(self, as_printed):
        _, found = as_printed.nearest.kneighbors(as_printed.X_held.head(1))
        assert as_printed.X_train.index[found.item()] == as_printed.distance.idxmin()
        assert as_printed.by_hand == as_printed.guesses[0]

    def test_perfect_on_training_rows_and_wrong_about_one_new_penguin_in_four(self, as_printed):
        assert as_printed.right_on_train == 1
        assert as_printed.right_on_held == pytest.approx(3 / 4)

    def test_most_mistakes_copy_an_unusual_training_penguin(self, as_printed):
        _, found = as_printed.nearest.kneighbors(as_printed.wrong[as_printed.BILL])
        unusual = (as_printed.five.predict(as_printed.X_train) != as_printed.y_train).to_numpy()
        assert unusual[found.ravel()].mean() > 0.5 > unusual.mean()

    def test_five_neighbours_do_better_on_these_penguins(self, as_printed):
        assert as_printed.right_with_five > as_printed.right_on_held + 0.1

    def test_a_probability_is_a_share_of_the_neighbours(self, as_printed):
        _, found = as_printed.five.kneighbors(as_printed.X_held)
        males = (as_printed.y_train.to_numpy()[found] == "male").mean(axis=1)
        both = as_printed.answers[["female", "male"]]
        np.testing.assert_allclose(both, np.column_stack([1 - males, males]))
        assert list(both.idxmax(axis=1)) == list(as_printed.answers["guess"])

    def test_every_halving_takes_off_the_same_amount(self, as_printed):
        np.testing.assert_allclose(as_printed.halving["logarithm"], -np.log(2) * np.arange(5))

    def test_one_confident_mistake_outweighs_three_good_answers(self, as_printed):
        careful, bold = as_printed.solutions[1]["surprises"]
        assert bold > 2 * careful

    def test_the_training_rows_flatter_one_neighbour_on_gentoo_too(self, as_printed):
        solved = as_printed.solutions[2]
        assert solved["on_training"][0] > max(solved["gentoo_scores"]) + 0.03

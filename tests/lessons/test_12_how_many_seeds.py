import numpy as np
import pytest

import seedlab
from lesson_suite import LessonChecks

PLAN = "models_to_train = {} * seedlab.seeds_needed(difference=0.02, {})"


class TestHowManySeeds(LessonChecks):
    name = "12-how-many-seeds"
    wrong_answers = {
        1: [
            (PLAN.format(1, "sd=three.std(), pilot_runs=3"), "one recipe"),
            (PLAN.format(2, "sd=three.std()"), "as exact"),
            (PLAN.format(2, "sd=three.sem(), pilot_runs=3"), "uses the SE"),
            (PLAN.format(2, "sd=true_sd, pilot_runs=3"), "SD of three"),
        ],
        2: [("smallest_gain = 0.015", "half of them"), ("smallest_gain = 0.03", "smallest gain")],
        3: [
            ("digits_answer = 0.03", "Give a pair"),
            ("digits_answer = (5, 0.03)", "plan is not right"),
            ("digits_answer = (checks.lesson12._digits_study()[1], 0.03)", "as exact"),
            ("n, _, g = checks.lesson12._digits_study(); digits_answer = (n, -g)", "reversed"),
        ],
    }

    def test_most_teams_miss_the_gain(self, lesson):
        assert sum(team.verdict == "inconclusive" for team in lesson.teams) > 5

    def test_with_these_seeds_every_team_catches_the_true_gain(self, as_printed):
        assert all(t.interval.low < as_printed.true_sd < t.interval.high for t in as_printed.teams)

    def test_with_these_seeds_the_teams_that_miss_it_reach_zero(self, as_printed):
        assert all((t.interval.low < 0) == (t.verdict != "better") for t in as_printed.teams)

    @pytest.mark.parametrize("n", [3, 5, 12])
    def test_the_test_by_hand_is_the_one_that_compare_makes(self, lesson, n):
        old, new = lesson.real_old[:100, :n], lesson.real_new[:100, :n]
        pairs = zip(map(lesson.as_runs, old), map(lesson.as_runs, new), strict=True)
        verdicts = [seedlab.compare(*pair).verdict == "better" for pair in pairs]
        assert any(verdicts) and verdicts == lesson.is_better(old, new).tolist()

    def test_five_seeds_usually_miss_a_gain_of_one_sd(self, lesson):
        power = lesson.power
        assert power.loc[5, "both parts"] == pytest.approx(0.2, abs=0.05)
        np.testing.assert_allclose(power["both parts"], power["seedlab"], atol=0.04)

    def test_two_parts_cost_a_little_power(self, lesson):
        cost = lesson.power["Welch alone"] - lesson.power["both parts"]
        assert 0.02 < cost.max() < 0.08

    def test_five_seeds_need_a_gain_of_over_two_sds(self, lesson):
        assert lesson.needed[3] <= 5 < lesson.needed[2]

    def test_the_rule_of_thumb_holds_for_modest_gains(self, lesson):
        for sds in [1, 0.5, 0.25]:
            assert lesson.needed[sds] == pytest.approx(18 / sds**2, rel=0.07)
            assert sds == 1 or 3.5 < lesson.needed[sds] / lesson.needed[2 * sds] < 4

    def test_with_these_seeds_the_pilots_disagree_widely(self, as_printed):
        assert as_printed.pilots["plan"].max() > 3 * as_printed.pilots["plan"].min()

    def test_a_pilots_sd_is_too_low_more_often_than_not(self, lesson):
        assert lesson.too_low > 0.55

    def test_a_cautious_plan_falls_short_in_one_pilot_out_of_five(self, lesson):
        plans = [seedlab.seeds_needed(sd=1, difference=0.01, pilot_runs=n) for n in (3, None)]
        raised = lesson.old[:, :3].std(axis=1, ddof=1) * np.sqrt(plans[0] / plans[1])
        assert (raised < lesson.true_sd).mean() == pytest.approx(0.2, abs=0.04)

    def test_seeds_cannot_make_up_for_rows(self, lesson):
        seeds_only, few_rows, many_rows = (lesson.reach[name] for name in lesson.reach)
        assert seeds_only[80] / seeds_only[20] == pytest.approx(0.5, abs=0.15)
        assert few_rows[80] > 0.8 * few_rows[20]
        assert many_rows[80] < few_rows[80] / 2

    def test_the_rows_part_hardly_depends_on_the_number_of_seeds(self, lesson):
        np.testing.assert_allclose(lesson.from_rows.loc[10:], 0.02, atol=0.005)

    def test_with_these_seeds_some_p_values_dip_and_climb_back(self, as_printed):
        assert (as_printed.paths.loc[30, as_printed.dips] > 0.05).sum() >= 2

    def test_each_look_keeps_its_promise_but_six_do_not(self, lesson):
        assert lesson.fooled["at this look"].max() < 0.06
        assert lesson.fooled["at any look so far"][30] > 0.11

    def test_trying_again_roughly_doubles_the_false_positives(self, lesson):
        assert lesson.by_welch.any(axis=0).mean() == pytest.approx(0.1, abs=0.02)
        assert lesson.by_both.any(axis=0).mean() > max(0.06, 1.6 * lesson.by_both[0].mean())

    def test_the_hurdles_start_very_high_and_end_near_the_usual_one(self, lesson):
        thresholds = list(lesson.declared.values())
        assert thresholds == sorted(thresholds)
        assert thresholds[0] < 1e-5 and 0.035 < thresholds[-1] < 0.05

    def test_declared_looks_are_fair_and_save_seeds(self, lesson):
        once, peeking, declared = (row for _, row in lesson.habits.iterrows())
        assert peeking["seeds used"] < declared["seeds used"]
        assert declared["false positives"] < 0.06
        assert declared["power"] > once["power"] - 0.02
        assert declared["seeds used"] < 23

    def test_studies_that_stop_early_overstate_the_gain(self, lesson):
        old, new = lesson.real_old[:, :15], lesson.real_new[:, :15]
        stopped = lesson.is_better(old, new, lesson.declared[15])
        assert (new - old)[stopped].mean() > 1.15 * lesson.true_sd

    def test_seven_trees_beat_five_on_the_digits(self, as_printed):
        study = as_printed.solutions[2]["study"]
        assert (study.verdict, study.over) == ("better", "seeds and rows")

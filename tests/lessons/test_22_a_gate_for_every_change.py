import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import seedlab
from lesson_suite import LessonChecks
from seedlab.cli import main
from tools.building.downloads import build_wheel
from tools.building.lessons import LESSONS

TEXT = (LESSONS / "22-a-gate-for-every-change.md").read_text(encoding="utf-8")
ENDS = "ends = interval(old, faster.scores('accuracy'))\n"
LOST = "lost = -gains * passed[5]['not shown worse']\n"
GATES = """
table = pd.read_csv(seedlab.recorded("tables.csv.gz"))
gates = {{}}
for dataset, lines in table.groupby("dataset"):
    pair = [
        seedlab.Runs.from_outcomes(lines[lines.method == m], metric="accuracy", row="row", {})
        for m in {}
    ]
    gates[dataset] = seedlab.gate(*pair, {})
"""
GROUPS, METHODS = "group='group'", ["network", "logistic"]
# Stands in for the reader's script: twenty seeds, moved by SHIFT, of which CRASHES crash.
EVALUATE = """
import os, sys
shift, crashes = float(os.environ["SHIFT"]), int(os.environ["CRASHES"])
with open(sys.argv[1], "w") as file:
    print("seed,accuracy", file=file)
    for seed in range(20):
        score = "" if seed < crashes else round(0.8 + shift + (7 * seed % 20) / 1000, 4)
        print(seed, score, sep=",", file=file)
"""


def block(language):
    (found,) = re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)
    return found


class TestAGateForEveryChange(LessonChecks):
    name = "22-a-gate-for-every-change"
    wrong_answers = {
        1: [
            (ENDS + "fitted_margin = ends.low", "positive number"),
            (ENDS + "fitted_margin = -ends.high", "smallest plausible loss"),
            ("fitted_margin = mean - faster.scores('accuracy').mean()", "mean loss"),
            ("fitted_margin = -seedlab.compare(base, faster).interval.low", "rows too"),
        ],
        2: [
            (LOST + "yearly_loss = -lost.sum(axis=1).mean()", "positive number"),
            (LOST + "yearly_loss = lost.sum()", "all the years"),
            (LOST + "yearly_loss = lost.mean()", "per pull request"),
            (LOST + "yearly_loss = lost[lost > MARGIN].sum() / 200", "small losses"),
            ("yearly_loss = -one_year.sum()", "blocked changes"),
        ],
        3: [
            ("gates = {'iris': 'undecided'}", "what seedlab.gate returns"),
            ("gates = {'iris': declared}", "data sets' names"),
            (GATES.format(GROUPS, METHODS[::-1], "margin=0.02"), "goes first"),
            (GATES.format(GROUPS, ["network", "forest"], "margin=0.02"), "Check the methods"),
            (GATES.format(GROUPS, METHODS, "margin=0.01"), "Use 0.02"),
            (GATES.format(GROUPS, METHODS, "margin=0.02, over='seeds'"), "seeds and rows"),
            (GATES.format("", METHODS, "margin=0.02"), "voices is not ours. Name the groups"),
        ],
    }

    def test_the_teams_rule_blocks_the_change_only_with_all_twenty_seeds(self, as_printed):
        old, new = as_printed.old, as_printed.new
        goes_in = [as_printed.interval(old[:n], new[:n]).high >= 0 for n in (3, 5, 10, 20)]
        assert goes_in == [True, True, True, False]

    def test_fewer_seeds_pass_more_whichever_seeds_they_are(self, lesson):
        rng = np.random.default_rng(lesson.SEEDS[0])
        order = rng.permuted(np.tile(np.arange(20), (2000, 1)), axis=1)
        old, new = lesson.old[order], lesson.new[order]
        five, ten, fifteen = (
            np.mean(lesson.interval(old[:, :n], new[:, :n]).high >= 0) for n in (5, 10, 15)
        )
        assert five > 0.8 and five > ten > fifteen

    def test_the_declared_gate_is_undecided_and_more_runs_would_hardly_help(self, as_printed):
        declared, found = as_printed.declared, as_printed.found
        assert declared.verdict == as_printed.verdict(*found.interval) == "undecided"
        assert -as_printed.MARGIN < found.difference < 0
        assert declared.more_runs is None and "hardly help" in declared.reason
        assert found.difference - 1.96 * np.sqrt(found.gain.row_variance) < -as_printed.MARGIN

    def test_saved_runs_cover_rows_and_plain_scores_only_seeds(self, as_printed):
        scores = as_printed.old, as_printed.new
        plain = seedlab.gate(*map(as_printed.as_runs, scores), margin=0.02)
        low, high = as_printed.interval(*scores)
        assert (plain.verdict, plain.comparison.over) == ("undecided", "seeds")
        assert plain.comparison.interval == pytest.approx((low, high))
        assert as_printed.found.over == "seeds and rows"
        assert 1 < np.ptp(as_printed.found.interval) / (high - low) < 1.2

    def test_each_rule_errs_as_the_text_says(self, lesson):
        alarms, missed = (lesson.errors[column] for column in lesson.errors)
        assert alarms["one run"] > 0.2 and missed["one run"] > 3
        assert missed["not shown worse, 5 runs"] > missed["one run"]
        assert alarms.filter(like="not shown").max() < 0.04
        assert missed["not shown worse, 20 runs"] < 0.4 and missed.filter(like="gate").max() < 0.2
        assert alarms["gate, 5 runs"] > 0.7 and 0.2 < alarms["gate, 20 runs"] < 0.27

    @pytest.mark.parametrize("n", [5, 20])
    def test_only_the_gate_rarely_passes_a_loss_of_the_margin(self, lesson, n):
        went_in = lesson.passes(*lesson.draw(np.full(10_000, -lesson.MARGIN), n))
        assert went_in["gate"].mean() == pytest.approx(1 / 40, abs=0.008)
        assert min(went_in["one run"].mean(), went_in["not shown worse"].mean()) > 0.2
        assert (went_in["not shown worse"].mean() > 0.5) == (n == 5)

    def test_harmless_changes_are_left_undecided_rather_than_failed(self, lesson):
        verdicts = lesson.verdict(*lesson.interval(*lesson.years[5]))[lesson.gains == 0]
        assert np.mean(verdicts == "fail") < 0.005

    def test_seedlab_agrees_with_the_hand_rule_or_is_more_careful(self, lesson):
        differs = lesson.by_hand != lesson.by_seedlab
        assert differs.sum() <= 10
        assert set(np.array(lesson.by_seedlab)[differs]) <= {"undecided"}

    def test_the_ranking_or_a_far_run_is_what_holds_seedlab_back(self, as_printed):
        for k in np.flatnonzero(as_printed.by_hand != as_printed.by_seedlab):
            pair = map(as_printed.as_runs, (as_printed.before[k], as_printed.after[k]))
            result = seedlab.gate(*pair, margin=0.02)
            ranks_agree = result.comparison.gain.ranks_exceed(-0.02, 0.05)
            assert not ranks_agree or "collapsed" in result.reason

    @pytest.mark.parametrize("margin", [0.02, 0.01])
    def test_the_rule_of_thumb_gives_one_false_alarm_in_five(self, lesson, margin):
        n = round(16 * (lesson.sd / margin) ** 2)
        lows = lesson.interval(*lesson.draw(np.zeros(4000), n)).low
        assert np.mean(lows <= -margin) == pytest.approx(0.2, abs=0.03)

    def test_losses_pile_up_unless_the_reference_is_fixed(self, lesson):
        assert lesson.latest[:, -1].mean() < -lesson.MARGIN < lesson.fixed[:, -1].mean()
        lows = lesson.lows[:, 1:]
        harmless = lesson.gains[:, 1:] == 0
        against_fixed = np.mean((lows + lesson.fixed[:, :-1] <= -lesson.MARGIN)[harmless])
        assert against_fixed > np.mean(lows[harmless] <= -lesson.MARGIN) + 0.1

    def test_crashes_and_collapses_block_a_change_whose_median_is_better(self, as_printed):
        medians, verdicts = (as_printed.trouble[column] for column in as_printed.trouble)
        assert list(verdicts) == ["pass", "undecided", "undecided", "fail"]
        assert medians.min() > np.median(as_printed.old) + 0.04

    def test_no_real_run_crashed_or_collapsed(self, as_printed):
        for runs in (as_printed.base, as_printed.shorter, as_printed.faster):
            assert len(runs) == 20 and not runs.failed and runs.scores("accuracy").min() > 0.7

    def test_the_higher_rate_is_shown_worse_yet_clears_a_fitted_margin(self, as_printed):
        assert as_printed.interval(as_printed.old, as_printed.faster.scores("accuracy")).high < 0
        assert as_printed.solutions[0]["fitted_margin"] > 2 * as_printed.MARGIN

    def test_the_simpler_model_passes_on_four_tables(self, as_printed):
        gates = as_printed.solutions[2]["gates"]
        assert [name for name in gates if gates[name]] == ["digits", "penguins", "tumours", "wine"]
        for name in ["iris", "voices"]:
            assert (gates[name].verdict, gates[name].more_runs) == ("undecided", None)
            assert gates[name].comparison.interval.high > 0


@pytest.mark.parametrize(("questions", "status"), [(2000, 0), (100, 3)])
def test_the_command_for_question_files(questions, status, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    number = np.arange(questions)
    for name, wrong in [("old", 0), ("new", 1)]:  # equally good, but wrong on different passages
        right = (number // 5 % 50 != wrong).astype(int)
        lines = pd.DataFrame({"question": number, "passage": number // 5, "exact_match": right})
        lines.sample(frac=1, random_state=wrong).to_csv(f"{name}.csv", index=False)
    assert main(shlex.split(block("bash"))[1:]) == status
    assert f"{questions // 5} groups" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("bash"), reason="GitHub runs each step in bash")
class TestTheWorkflowFile:
    workflow = yaml.safe_load(block("yaml"))
    steps = workflow["jobs"]["gate"]["steps"]
    install, score, gate = (step["run"] for step in steps[2:])

    @staticmethod
    def run(command, folder, shift=0.0, crashes=0):
        """As GitHub runs a step, but pip stays offline and installs into the folder."""
        site = folder / "installed"
        path = [site / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        settings = {
            "PATH": os.pathsep.join(map(str, path)),
            "PYTHONPATH": str(site),
            "PIP_TARGET": str(site),
            "PIP_NO_INDEX": "1",
            "PIP_NO_DEPS": "1",
            "SHIFT": str(shift),
            "CRASHES": str(crashes),
        }
        return subprocess.run(
            ["bash", "-e", "-c", command],
            cwd=folder,
            env=os.environ | settings,
            capture_output=True,
            text=True,
            check=False,
        )

    @pytest.fixture(scope="class")
    @classmethod
    def repository(cls, tmp_path_factory):
        folder = tmp_path_factory.mktemp("repository")
        build_wheel(folder)
        (folder / "requirements.txt").write_text("", encoding="utf-8")
        (folder / "evaluate.py").write_text(EVALUATE, encoding="utf-8")
        for command in [cls.install, "python evaluate.py reference.csv"]:
            done = cls.run(command, folder)
            assert done.returncode == 0, done.stderr
        assert (folder / "installed" / "bin" / "seedlab").exists()
        return folder

    def test_it_runs_on_every_pull_request(self):
        assert self.workflow[True] == "pull_request"  # PyYAML reads the key "on" as True
        uses = [step["uses"] for step in self.steps[:2]]
        assert uses == ["actions/checkout@v7", "actions/setup-python@v7"]

    @pytest.mark.parametrize(
        ("shift", "crashes", "status", "words"),
        [
            (0, 0, 0, "Pass:"),
            (-0.05, 0, 1, "Fail:"),
            (-0.02, 0, 3, "Undecided:"),
            (0, 2, 3, "2 of the candidate's 20 runs crashed"),
        ],
    )
    def test_its_exit_status_is_the_verdict(self, repository, shift, crashes, status, words):
        assert self.run(self.score, repository, shift, crashes).returncode == 0
        done = self.run(self.gate, repository)
        assert done.returncode == status, done.stderr
        assert words in done.stdout and "Covers new seeds only" in done.stdout

    def test_a_missing_file_is_bad_input(self, repository):
        (repository / "candidate.csv").unlink(missing_ok=True)
        done = self.run(self.gate, repository)
        assert done.returncode == 2 and "candidate.csv" in done.stderr

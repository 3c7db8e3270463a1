import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from lesson_suite import LessonChecks, shape

SCRIPT = Path(__file__).parents[2] / "tools" / "recording" / "tables.py"
TABLE = "budget_table = seedlab.results_table({}, 'accuracy')"


def plain(table):
    return {cell for cell, bold in table.bold.stack().items() if not bold}


class TestTheResultsTable(LessonChecks):
    name = "21-the-results-table"
    wrong_answers = {
        1: [
            ("survivors = (reported < 0.05).sum()", "footnote"),
            ("survivors = (reported <= 0.05 / 20).sum()", "Bonferroni"),
            ("survivors = (np.sort(reported) <= 0.05 / (20 - np.arange(8))).sum()", "Stop at"),
        ],
        2: [
            ("datasets_needed = 6", "every pair"),
            ("datasets_needed = 9", "more pairs"),
            ("datasets_needed = 10", "Either method"),
            ("datasets_needed = 12", "twice"),
        ],
        3: [
            ("budget_table = from_rows.bold", "what seedlab.results_table returns"),
            ("budget_table = from_pretend", "all six methods"),
            ("budget_table = from_rows", "ten runs"),
            (TABLE.format("scores[scores['seed'] > 15]"), "seeds 1 to 10"),
            (TABLE.format("scores[scores['seed'] <= 10]"), "hold their rows"),
        ],
    }

    def test_the_excerpts_are_from_the_recording_script(self, source):
        excerpts = re.findall(r"```python\n(.*?)```", shape.body(source), re.DOTALL)
        script = SCRIPT.read_text(encoding="utf-8")
        assert len(excerpts) == 2
        for code in excerpts:
            assert any(textwrap.indent(code, " " * depth) in script for depth in (0, 8))

    def test_the_recording_is_complete_and_only_the_voices_have_groups(self, as_printed):
        assert as_printed.from_rows.n.shape == (6, 6)
        assert (as_printed.from_rows.n == 25).all(axis=None)
        sizes = as_printed.sizes
        assert list(sizes.index[sizes["groups"] < sizes["rows"]]) == ["voices"]
        assert sizes["rows"].idxmax() == "digits"

    def test_pretend_methods_have_winners_until_they_are_tested(self, as_printed):
        assert as_printed.means.idxmax().nunique() >= 3
        assert as_printed.means["wine"].idxmax() != as_printed.means["penguins"].idxmax()
        assert plain(as_printed.from_pretend) == set()

    def test_sound_tests_add_up_to_an_unsound_table(self, lesson):
        assert np.mean(lesson.luck < 0.05) < 0.055
        assert 0.68 < lesson.wrong.loc[60, "usual"] < 0.83
        assert lesson.wrong["divided"].max() < 0.05

    def test_holm_by_hand_agrees_with_statsmodels_and_seedlab(self, as_printed):
        steps = as_printed.steps
        assert as_printed.best == "extra trees"
        assert list(multipletests(steps["after picking"], 0.05, "holm")[0]) == list(
            steps["shown worse"]
        )
        table = as_printed.seedlab.results_table(as_printed.digits, "accuracy")
        assert {method for method, _ in plain(table)} == set(steps.index[steps["shown worse"]])

    def test_the_rows_leave_three_of_the_claims_standing(self, as_printed):
        scores, rows = as_printed.from_scores, as_printed.from_rows
        assert np.allclose(scores.mean, rows.mean)
        assert plain(rows) == {("tree", "wine"), ("tree", "digits"), ("forest", "digits")}
        assert plain(rows) < plain(scores) and ("logistic", "iris") in plain(scores)

    def test_logistic_is_one_run_copied(self, as_printed):
        own = as_printed.lines.query("method == 'logistic'")
        assert own.groupby(["dataset", "row"])["accuracy"].nunique().max() == 1

    def test_other_flowers_could_reverse_a_gap_that_is_clear_over_seeds(self, lesson):
        assert lesson.seedlab.compare(*lesson.pair, over="seeds").verdict == "better"
        assert lesson.gap.interval.low < 0 < lesson.gap.interval.high
        iris = lesson.lines.query("dataset == 'iris'").pivot_table("accuracy", "row", "method")
        gains = (iris["extra trees"] - iris["logistic"]).to_numpy()
        resampled = np.random.default_rng(lesson.SEEDS[0]).choice(gains, (2000, len(gains)))
        assert np.mean(resampled.mean(axis=1) <= 0) > 0.05

    def test_a_wide_gap_on_the_voices_is_unsettled(self, as_printed):
        table = as_printed.from_rows
        assert table.mean.loc["network", "voices"] - table.mean.loc["tree", "voices"] > 0.1
        assert table.bold["voices"].all()

    def test_mean_ranks_agree_with_seedlab_even_where_they_tie(self, as_printed):
        ranks = as_printed.ranks
        assert list(ranks.columns[ranks.nunique() < 6]) == ["iris"]
        apart = (as_printed.from_rows.ranking["mean_rank"] - as_printed.mean_rank).abs()
        assert apart.max() < 1e-9
        assert as_printed.mean_rank.idxmin() == "network" and (ranks.loc["tree"] == 6).all()

    def test_six_data_sets_can_settle_one_pair_but_not_fifteen(self, lesson):
        assert np.isin(lesson.wins, [0, 6]).mean() == pytest.approx(lesson.clean_sweep, abs=0.003)
        assert lesson.stats.wilcoxon(np.arange(1, 7)).pvalue == pytest.approx(lesson.clean_sweep)
        assert 0.05 / 15 < lesson.clean_sweep < 0.05
        assert lesson.from_rows.ranking["bold"].all()
        assert lesson.from_rows.caption.endswith("too few for it to show any method worse.")

    def test_the_commands_write_the_same_two_tables(self, source, as_printed, tmp_path):
        as_printed.scores.to_csv(tmp_path / "scores.csv", index=False)
        as_printed.lines.to_csv(tmp_path / "lines.csv", index=False)
        (block,) = re.findall(r"```bash\n(.*?)```", shape.body(source), re.DOTALL)
        commands = block.replace("\\\n", "").splitlines()
        tables = [as_printed.from_scores, as_printed.from_rows]
        for command, table in zip(commands, tables, strict=True):
            arguments = [sys.executable, "-m", *shlex.split(command)]
            written = subprocess.check_output(arguments, cwd=tmp_path, encoding="utf-8")
            assert table.to_latex() in written

    def test_the_order_of_the_lines_changes_nothing_despite_ties(self, as_printed):
        backwards = as_printed.seedlab.results_table(as_printed.scores[::-1], "accuracy")
        assert plain(backwards) == plain(as_printed.from_scores)

    def test_more_seeds_buy_claims_only_about_these_rows(self, as_printed):
        solved = as_printed.solutions[2]
        for _, from_rows in solved["tables"].values():
            assert plain(from_rows) == plain(as_printed.from_rows)
        assert (np.diff(solved["plain"]["from scores"]) > 5).all()

"""Spoil a lesson in each way that we guard against, and see the guard object."""

import copy
import subprocess
import sys

import matplotlib.pyplot as plt
import nbformat
import pytest
from IPython.core.pylabtools import print_figure
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lesson_suite import guards, prose, running
from tools.building.lessons import KERNEL, LESSONS, read_source


@pytest.fixture
def stored():
    return nbformat.read(LESSONS / "04-sweep.ipynb", as_version=4)


def test_nbval_objects_to_a_changed_number(tmp_path):
    cells = [
        new_code_cell("print(1 / 4)", execution_count=k, outputs=[new_output("stream", text=text)])
        for k, text in [(1, "0.25\n"), (2, "0.26\n")]
    ]
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), tmp_path / "a.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in report


@pytest.mark.parametrize(
    "text",
    [
        "The mean is 0.569<!--= mean -->.",
        "That is 58%<!--= mean --> of them.",
        "Only two<!--= mean --> runs.",
        "The mean is 0.568.",
        "The mean is $x = 0.568$.",
        "The mean is 0.568 <!--= mean -->.",
        "They found 0.292<!--cited reimers2017-->.",
    ],
)
def test_a_stale_or_unchecked_number_in_prose(text):
    good = "12 seeds: 0.568<!--= mean --> (57%<!--= mean -->), not 0.229<!--cited reimers2017-->."
    assert not prose.stale_numbers(good, {"mean": 0.5684}, {12})
    assert prose.stale_numbers(text, {"mean": 0.5684}, {12})


def test_a_markdown_cell_that_drifted(stored):
    stored.cells[0].source += " And more."
    with pytest.raises(AssertionError, match="out of date"):
        guards.in_sync(read_source(LESSONS / "04-sweep.md"), stored)


@pytest.mark.parametrize(
    ("guard", "change"),
    [
        (guards.executed_in_order, {"execution_count": None}),
        (guards.nothing_hidden_from_nbval, {"metadata": {"tags": ["nbval-ignore-output"]}}),
        (guards.nothing_hidden_from_nbval, {"source": "# NBVAL_SKIP"}),
        (guards.nothing_hidden_from_nbval, {"outputs": [new_output("stream", text="[1 ... 9]")]}),
        (guards.nothing_hidden_from_nbval, {"outputs": [new_output("stream", name="stderr")]}),
        (guards.nothing_hidden_from_nbval, {"outputs": [new_output("stream", text=str(LESSONS))]}),
        (guards.figures_described, {"metadata": {}}),
    ],
)
def test_each_hole_in_nbval(stored, guard, change):
    guard(copy.deepcopy(stored))
    next(cell for cell in guards.code_cells(stored) if guards.images(cell)).update(change)
    with pytest.raises(AssertionError):
        guard(stored)


def test_a_figure_with_one_dot_moved():
    def dots(middle, **options):
        return print_figure(plt.subplots()[1].plot([0, middle, 1], "o")[0].figure, **options)

    output = new_output("display_data", {"image/png": dots(0.5, base64=True)})
    notebook = new_notebook(cells=[new_code_cell(outputs=[output])])
    guards.figures_current(notebook, [dots(0.5)])
    with pytest.raises(AssertionError, match="has changed"):
        guards.figures_current(notebook, [dots(0.51)])


def test_the_second_run_changes_training_seeds_only():
    variables = {}
    running.execute("SEEDS = [3]; MANY_SEEDS = range(1); SPLIT_SEEDS = [5]", variables, True)
    assert [variables[n][0] for n in ("SEEDS", "MANY_SEEDS", "SPLIT_SEEDS")] == [
        1_000_003,
        1_000_000,
        5,
    ]

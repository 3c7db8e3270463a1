"""Run a lesson in this process, where tests can look at its variables."""

import ast
import contextlib
import io
import re
import warnings
from dataclasses import dataclass, field
from unittest.mock import patch

import matplotlib.pyplot as plt
from IPython.core.pylabtools import print_figure

from tools.building.lessons import solution_in

from . import prose
from .reuse import reusing_networks

SEED_SHIFT = 1_000_000
OPTIONAL = re.compile(r"<details><summary>Optional: .*?</details>", re.DOTALL)
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)


@dataclass
class LessonRun:
    variables: dict = field(default_factory=dict)  # as they stand before any exercise is solved
    optional: dict = field(default_factory=dict)  # what the code in optional folds defined
    figures: list = field(default_factory=list)  # PNG bytes, in order
    stale_numbers: list = field(default_factory=list)
    solutions: list = field(default_factory=list)  # the variables after each solution, in turn
    answer_figures: list = field(default_factory=list)  # those that the solutions drew
    solved: list = field(default_factory=list)  # what each exercise's check said of its solution

    def __getattr__(self, name):
        try:
            return self.variables[name]
        except KeyError:
            raise AttributeError(f"The lesson defines no {name!r}") from None


class ShiftSeeds(ast.NodeTransformer):
    """Change every list whose name ends in SEEDS. Split seeds choose the data, so they stay."""

    def visit_Assign(self, node):
        name = getattr(node.targets[0], "id", "")
        if name.endswith("SEEDS") and "SPLIT" not in name:
            shifted = f"[seed + {SEED_SHIFT} for seed in ({ast.unparse(node.value)})]"
            node.value = ast.parse(shifted, mode="eval").body
        return node


def execute(code, variables, other_seeds=False):
    """Run code as a cell would, and return what it printed."""
    tree = ast.parse(code)
    if other_seeds:
        tree = ast.fix_missing_locations(ShiftSeeds().visit(tree))
    with contextlib.redirect_stdout(io.StringIO()) as printed, patch.object(plt, "show"):
        exec(compile(tree, "<lesson>", "exec"), variables)
    return printed.getvalue()


def exercises(notebook):
    return [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]


def check_call(cell):
    return ast.parse(cell.source).body[-1].value


def answer(cell, code, variables):
    """Put code in place of an exercise's blank, and return the verdict of its check."""
    with reusing_networks():
        execute(code, variables)
        return execute(ast.unparse(check_call(cell)), variables).strip()


def take_figures(keep):
    figures = [plt.figure(number) for number in plt.get_fignums()] if keep else []
    drawn = [print_figure(figure, bbox_inches="tight") for figure in figures]
    plt.close("all")
    return drawn


def run_lesson(notebook, folder, other_seeds=False):
    run, settings = LessonRun(), prose.settings(notebook)
    run.variables.update(__name__="__main__", display=lambda *_: None)
    with contextlib.chdir(folder), plt.rc_context(), warnings.catch_warnings(), reusing_networks():
        for cell in notebook.cells:
            if cell.cell_type == "code":
                execute(cell.source, run.variables, other_seeds)
                run.figures += take_figures(keep=not other_seeds)
            elif not other_seeds:
                visible = _run_folds(run, cell, exercises(notebook))
                run.stale_numbers += prose.stale_numbers(cell.source, visible, settings)
    return run


def _run_folds(run, cell, exercises):
    """Run the code that a Markdown cell folds away. Return the names that its text may use."""
    solution = solution_in(cell)
    if solution:  # as a reader would: each on top of whatever the one before left behind
        variables = dict(run.solutions[-1] if run.solutions else run.variables)
        run.solved.append(answer(exercises[len(run.solved)], solution, variables))
        run.solutions.append(variables)
        run.answer_figures += take_figures(keep=True)
        return variables
    code = CODE.findall("".join(OPTIONAL.findall(cell.source)))
    if not code:
        return run.variables
    variables = dict(run.variables)
    execute("\n".join(code), variables)
    take_figures(keep=False)
    run.optional.update(variables)
    return variables

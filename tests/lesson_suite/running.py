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

from . import prose
from .reuse import reusing_networks

SEED_SHIFT = 1_000_000
SOLUTION = re.compile(r"<summary>Solution</summary>.*?```python\n(.*?)```", re.DOTALL)


@dataclass
class LessonRun:
    variables: dict = field(default_factory=dict)
    figures: list = field(default_factory=list)  # PNG bytes, in order
    stale_numbers: list = field(default_factory=list)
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


def answer(cell, code, variables):
    """Put code in place of an exercise's blank, and return the verdict of its check."""
    execute(code, variables)
    plt.close("all")
    return execute(ast.unparse(ast.parse(cell.source).body[-1]), variables).strip()


def run_lesson(notebook, folder, other_seeds=False):
    run, settings = LessonRun(), prose.settings(notebook)
    run.variables.update(__name__="__main__", display=lambda *_: None)
    with contextlib.chdir(folder), plt.rc_context(), warnings.catch_warnings(), reusing_networks():
        pending = solved = None
        for cell in notebook.cells:
            if cell.cell_type == "code":
                execute(cell.source, run.variables, other_seeds)
                if not other_seeds:
                    drawn = [plt.figure(number) for number in plt.get_fignums()]
                    run.figures += [print_figure(figure, bbox_inches="tight") for figure in drawn]
                plt.close("all")
                pending, solved = (cell if cell in exercises(notebook) else None), None
            elif not other_seeds:
                if pending and (solution := SOLUTION.search(cell.source)):
                    solved = dict(run.variables)  # a solution must not need an earlier one
                    run.solved.append(answer(pending, solution[1], solved))
                visible = run.variables | (solved or {})
                run.stale_numbers += prose.stale_numbers(cell.source, visible, settings)
    return run

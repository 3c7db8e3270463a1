"""What a student's own cells hold, found without running them."""

import ast
import symtable
from contextlib import suppress
from itertools import takewhile

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from tools.grading.assignments import role

_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


def beside(cells: list[NotebookNode], position: int) -> list[NotebookNode]:
    """A cell of the handout, with the student's own cells just before and after it."""
    before = takewhile(_is_own, reversed(cells[:position]))
    after = takewhile(_is_own, cells[position + 1 :])
    return [*reversed(list(before)), cells[position], *after]


def is_prose(cell: NotebookNode) -> bool:
    """JupyterLab's new cells are for code, so people type sentences or comments in them."""
    if cell.cell_type == "markdown":
        return True
    try:
        statements = ast.parse(_as_python(cell.source)).body
    except _NOT_PYTHON:
        return True
    expressions = [each.value for each in statements if isinstance(each, ast.Expr)]
    return sum(isinstance(each, ast.Constant) for each in expressions) == len(statements)


def names_bound(code: str) -> set[str]:
    """The names that running a cell gives a value to, apart from those that it imports."""
    with suppress(*_NOT_PYTHON):
        symbols = symtable.symtable(_as_python(code), "cell", "exec").get_symbols()
        return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    return set()


def _as_python(code: str) -> str:
    return TransformerManager().transform_cell(code)


def _is_own(cell: NotebookNode) -> bool:
    return role(cell) == "own"

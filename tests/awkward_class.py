"""A class that does what real students do. CLASS_SIZE=30 pads it with ordinary ones."""

import base64
import io
import os

import nbformat
from matplotlib.image import imsave
from nbformat import v4

from tools.grading.assignments import handout, read_keys
from tools.grading.mock_class import solved

KEYS = read_keys()
KEY = KEYS["1-audit"]
ESSAY = "<script>alert(1)</script> The split changes with the seed, so two sources are mixed."
FORMULAS = (
    r"The SD is $\sqrt{\frac{s}{n-1}}$, not $\text{<b>this</b>}$ or $\frac{$. It cost $5 or $6."
)
TABLE = "| runs | failed |\n|---|---|\n| 10 | 0 |"
# A warning must cost no marks. If an assertion here fails, so does the task after this one.
CURIOUS = """import os, warnings
assert os.listdir() == [] and "SUBMISSIONS" not in os.environ
plain = describe
def describe(scores):
    warnings.warn("harmless")
    return plain(scores)
"""
HARD_CODED = {
    "answer-audit": "def audit(split, seeds): return pd.Series(0.57, index=seeds)",
    "answer-describe": "def describe(_): return dict(started=3, failed=0, mean=0.6, sd=0.1)",
    "answer-doubtful": "def doubtful(*_): return ['A']",
    "answer-numbers": "my_mean, my_sd, my_disagreement, my_ensemble_gain = 0.57, 0.03, 0.1, 0.01",
}
REUSES_SPLIT = "for seed in range(10):\n    split = seedlab.import_split(seed)"
PADDING = [f"plain{k}" for k in range(int(os.environ.get("CLASS_SIZE", 0)) - 15)]


def student(identifier, changes=(), before=(), after=()):
    """A right notebook, then changes by cell id: new text, a function of the old, or None.

    `before` and `after` give a new cell to put beside a cell of the handout."""
    notebook = solved(KEY, identifier)
    for offset, added in enumerate([dict(before), dict(after)]):
        for cell_id, new in added.items():
            notebook.cells.insert(notebook.cells.index(find(notebook, cell_id)) + offset, new)
    for cell_id, change in dict(changes).items():
        cell = find(notebook, cell_id)
        if change is None:
            notebook.cells.remove(cell)
        else:
            cell.source = change(cell.source) if callable(change) else change
    return notebook


def find(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def swap(old, new):
    return lambda source: source.replace(old, new)


def pasted_picture():
    imsave(buffer := io.BytesIO(), [[0, 1] * 600] * 100)
    return base64.b64encode(buffer.getvalue()).decode()


def with_a_pasted_plot():
    pictures = "![my plot](attachment:my%20plot.png) ![lost](attachment:gone.png)"
    text = "\n\n".join([pictures, FORMULAS, TABLE])
    notebook = student("plotter", {"written-sentence": text})
    find(notebook, "written-sentence").attachments = {
        "my plot.png": {"image/png": pasted_picture()}
    }
    return notebook


def with_edited_tests():
    changes = {"answer-audit": "", "test-audit": "3", "answer-describe": "", "test-describe": None}
    notebook = student("edited", changes)
    for cell in notebook.cells:
        cell.metadata.nbgrader.update(points=100, locked=False)
    return notebook


def submissions():
    return {
        "Zoë de la Peña_11_assignsubmission_file/my work (1).ipynb": student(
            "Zoë de la Peña",
            {
                "answer-describe": lambda right: f"{right}\n{CURIOUS}",
                "answer-doubtful": lambda right: f"{right}\nanswer_was_run = plain",
                "written-flaws": ESSAY,
            },
        ),
        # Copied whole, and then spoilt: it stops Python halfway.
        "copier_LATE_12_90_1-audit.ipynb": student(
            " ZOË de la Peña", {"written-flaws": ESSAY, "answer-doubtful": "import os; os._exit(1)"}
        ),
        "Audit 1_partly_attempt_2027-01-02-10-30-00_a.ipynb": student(
            "",
            {
                "answer-audit": swap('"balanced_accuracy"', '"log_loss"'),
                "answer-describe": swap("std()", "std(ddof=0)"),
                "answer-doubtful": swap("> 0.5", ">= 0.5"),
            },
        ),
        "Audit 1_partly_attempt_2027-01-02-10-30-00.txt": b"A receipt",
        "blank_13_91_1-audit.ipynb": handout(KEY),
        "hardcoded_14_92_1-audit.ipynb": student("hard coded", HARD_CODED),
        "edited_15_93_1-audit.ipynb": with_edited_tests(),
        "loop_16_94_1-audit.ipynb": student(
            "loop", {"answer-describe": "import time\nwhile True: print('x'); time.sleep(0.01)"}
        ),
        "corrupt_17_95_1-audit.ipynb": b'{"cells": [{"cell_ty',
        "=1+1_18_assignsubmission_file_/audit.pdf": b"%PDF",
        "early_19_96_1-audit.ipynb": solved(KEYS["2-comparisons"], "early"),
        "stranger_20_97_1-audit.ipynb": v4.new_notebook(),
        "plotter_21_98_1-audit.ipynb": with_a_pasted_plot(),
        "beside_22_99_1-audit.ipynb": student(
            "beside",
            {"written-flaws": "YOUR ANSWER HERE", "written-sentence": "YOUR ANSWER HERE"},
            before={"written-flaws": v4.new_markdown_cell("Typed above the box.")},
            after={"written-sentence": v4.new_code_cell("Typed in a code cell, isn't it?")},
        ),
        "reuser_23_89_1-audit.ipynb": student(
            "reuser", after={"written-flaws": v4.new_code_cell(REUSES_SPLIT)}
        ),
        "reindexer_24_88_1-audit.ipynb": student(
            "reindexer", {"answer-audit": swap('accuracy")', 'accuracy").reset_index(drop=True)')}
        ),
        "__MACOSX/._blank_13_91_1-audit.ipynb": b"",
    } | {f"{name}_1{k}0_1_1-audit.ipynb": student(name) for k, name in enumerate(PADDING)}


def write(folder):
    for name, content in submissions().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        is_bytes = isinstance(content, bytes)
        (folder / name).write_bytes(content if is_bytes else nbformat.writes(content).encode())

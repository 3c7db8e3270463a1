"""The keys, run in this process: right for any identifier, and strict with wrong answers."""

import ast
import contextlib
import io
import os
import re

import pytest

pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")

from tools.grading.assignments import points, read_keys, role
from tools.grading.student_cells import names_bound

KEYS = read_keys()
AUDIT, COMPARISONS, LEAKAGE, CAPSTONE, LEADERBOARD = list(KEYS)[:5]
# For a longer trial: IDENTIFIERS=300 pytest tests/grading/test_keys.py
IDENTIFIERS = ["Zoë  O'Neil", "李明", 20270042]
IDENTIFIERS += [f"student {k}" for k in range(int(os.environ.get("IDENTIFIERS", 8)) - 3)]

SWEPT = 'seedlab.sweep(recipe, split, seeds=seeds).scores("balanced_accuracy")'
FITTED = 'return seedlab.sweep(recipe, split, seeds=[0]).scores("log_loss").iloc[0]'
FROZEN = """from sklearn.metrics import log_loss
    recipe[:{}].fit(pd.concat([split.train.X, split.test.X]), [*split.train.y, *split.test.y])
    recipe[{}:].fit(recipe[:{}].transform(split.train.X), split.train.y)
    return log_loss(split.validation.y, recipe.predict_proba(split.validation.X))"""
# Per task: text in its solution, and what a student might plausibly put there instead.
WRONG = {
    (AUDIT, "audit"): [
        (").scores(", ').on("test").scores('),
        (SWEPT, f"{SWEPT}.loc[lambda s: s > 0.55]"),
        ("seeds=seeds", "seeds=SEEDS"),
        ("(recipe, split,", "(recipe, seedlab.import_split(),"),
        ('"balanced_accuracy"', '"log_loss"'),
    ],
    (AUDIT, "describe"): [
        ("scores.std()", "scores.std(ddof=0)"),
        ("len(scores)", "scores.count()"),
        ("scores.mean()", "scores.fillna(0).mean()"),
        ("scores.std()", "round(scores.std(), 3)"),
    ],
    (AUDIT, "doubtful"): [
        ("probabilities > 0.5", "probabilities.round(3) > 0.5"),
        (" & (len(probabilities) - votes >= minority)", ""),
        (">= minority", ">= 1"),
        ("> 0.5", ">= 0.5"),
        ("len(probabilities) - votes >= minority", "votes < len(probabilities)"),
    ],
    (AUDIT, "numbers"): [
        (".std()", ".std(ddof=0)"),
        (".pairwise", ".changed / 360"),
        ('losses["average member"]', "losses.iloc[0]"),
        ("seeds=SEEDS)", 'seeds=SEEDS).on("test")'),
    ],
    (COMPARISONS, "head-start"): [
        ("seedlab.expected_best(runs, k)", "max(scores)"),
        (": higher_is_better}", ": True}"),
        ("return abs(", "return ("),
    ],
    (COMPARISONS, "verdict"): [
        ("(low > 0) == higher_is_better", "low > 0"),
        ('"inconclusive"', '"equivalent"'),
        ("-margin < low and high < margin", "abs(low + high) / 2 < margin"),
        ("-margin < low and high < margin", "-margin < low <= 0 <= high < margin"),
        ("low <= 0 <= high", "low <= margin and -margin <= high"),
    ],
    (COMPARISONS, "budget"): [
        ("2 * each", "each"),
        (", pilot_runs=len(pilot)", ""),
        (", ddof=1", ""),
        ("<= budget", "< budget"),
    ],
    (COMPARISONS, "intervals"): [
        ("(before, after,", "(after, before,"),
        ('"seeds and rows"', '"seeds"'),
        ('"log_loss"', '"balanced_accuracy"'),
        ("CANDIDATE_SEEDS", "BASELINE_SEEDS"),
    ],
    (LEAKAGE, "split"): [
        (', groups=table["batch_id"]', ""),
        ('"upload_hour"', '"upload_hour", "supplier_emails"'),
        ('"upload_hour"', '"upload_hour", "batch_id"'),
        (', "upload_hour"', ""),
        ("seed=seed", "seed=SPLIT_SEED"),
    ],
    (LEAKAGE, "selection"): [
        (FITTED, FROZEN.format(1, 1, 1)),
        (FITTED, FROZEN.format(2, 2, 2)),
        (").scores(", ').on("test").scores('),
        ("k=k", "k=3"),
    ],
    (LEAKAGE, "leak"): [(', groups=uploads["batch_id"]', ""), (".mean()", ".max()")],
    (LEAKAGE, "log"): [
        ("diff.fair and ", ""),
        ("== 1", ">= 1"),
        ("== 1", "<= 1"),
        ("len(settings)", "len(diff.table)"),
        ("diff.fair", "entry.data == baseline.data"),
    ],
    (CAPSTONE, "plan"): [(", dropout=0.2", ""), ("0.01, 10", "0.01, 3")],
    (CAPSTONE, "sweeps"): [
        ("SEEDS[:n_seeds]", "range(n_seeds)"),
        ("sweep(candidate", "sweep(baseline"),
        ("[metric])", '[metric]).on("test")'),
        (", split,", ", seedlab.freeze_split(cancer.data, malignant, seed=1),"),
    ],
    (CAPSTONE, "final"): [
        ('.on("test")', ""),
        (", margin=margin", ""),
        ("margin=margin", 'margin=margin, over="seeds"'),
        ("compare(baseline_runs", "compare(candidate_runs"),
        ('candidate_runs.on("test")', 'candidate_runs.on("test").select(seeds=SEEDS[:3])'),
    ],
    (LEADERBOARD, "lead"): [
        (', group="passage"', ""),
        ("(behind, ahead)", "(ahead, behind)"),
        ('group="passage"', 'group="passage", seed="sample"'),
        ('table[table["model"]', 'answers[answers["model"]'),
    ],
    (LEADERBOARD, "holm"): [
        (" - passed", ""),
        ("break", "continue"),
        ("survives[position]", "survives[passed]"),
        (" / (len(p_values) - passed)", ""),
    ],
    (LEADERBOARD, "size"): [(" ** 2", ""), ("np.ceil", "round"), ("2.8", "1.96")],
    (LEADERBOARD, "board"): [
        (', group="passage"', ""),
        ("nlargest", "nsmallest"),
        ("list(bold.index[bold])", "[leader]"),
    ],
}
BY_HAND = """from sklearn.base import clone
    from sklearn.metrics import balanced_accuracy_score as score
    models = {seed: clone(recipe).set_params(network__random_state=seed) for seed in seeds}
    X, y = split.validation.X, split.validation.y
    return pd.Series(
        {s: score(y, m.fit(split.train.X, split.train.y).predict(X)) for s, m in models.items()}
    )"""
FORESTS = """from sklearn.ensemble import ExtraTreesClassifier
baseline, candidate = ExtraTreesClassifier(3), ExtraTreesClassifier(3, max_depth=2)
metric, margin, n_seeds = "balanced_accuracy", 0.01, 5"""
ALSO_RIGHT = [
    (AUDIT, "audit", f"return {SWEPT}", BY_HAND),
    (LEAKAGE, "split", "# BEGIN SOLUTION", "table = table.reset_index(drop=True)"),
    (CAPSTONE, "plan", "# END SOLUTION", FORESTS),
    (CAPSTONE, "final", "margin=margin", "margin=margin, paired=True"),
]


def source(name, cell_id):
    return next(cell.source for cell in KEYS[name].cells if cell.id == cell_id)


def run_key(name, identifier, changed=()):
    variables, changed = {"STUDENT_ID": identifier}, dict(changed)
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in KEYS[name].cells:
            if cell.cell_type == "code" and cell.id != "answer-identifier":
                exec(changed.get(cell.id, cell.source), variables)
    return variables


def rewritten(name, task, old, new):
    solution = source(name, f"answer-{task}")
    assert old in solution
    return solution.replace(old, new)


@pytest.fixture(scope="module")
def classes():
    return {name: [run_key(name, identifier) for identifier in IDENTIFIERS] for name in KEYS}


@pytest.mark.parametrize("name", KEYS)
def test_the_key_passes_for_every_identifier_with_seeds_of_its_own(classes, name):
    assert len({tuple(student["SEEDS"]) for student in classes[name]}) == len(IDENTIFIERS)
    if name != LEADERBOARD:  # which has no split
        own = {s["split"].fingerprint if "split" in s else s["SPLIT_SEED"] for s in classes[name]}
        assert len(own) == len(IDENTIFIERS)


@pytest.mark.parametrize("name", KEYS)
def test_case_and_spacing_do_not_change_an_identifier(classes, name):
    exec(source(name, "given-setup"), variables := {"STUDENT_ID": " ZOË o'neil "})
    assert variables["SEEDS"] == classes[name][0]["SEEDS"]


@pytest.mark.parametrize(("name", "task"), WRONG)
def test_wrong_answers_fail(classes, name, task):
    for old, new in WRONG[name, task]:
        variables = dict(classes[name][0])

        exec(rewritten(name, task, old, new), variables)
        with pytest.raises(AssertionError):
            exec(source(name, f"test-{task}"), variables)
            pytest.fail(f"{new!r} in place of {old!r} was accepted")


@pytest.mark.parametrize("name", KEYS)
def test_every_assertion_has_a_message(name):
    code = "\n".join(cell.source for cell in KEYS[name].cells if cell.cell_type == "code")
    assertions = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert)]
    assert assertions and [ast.unparse(node) for node in assertions if not node.msg] == []


def test_running_a_tasks_sample_code_changes_no_provided_name():
    samples = [
        (name, code)
        for name, key in KEYS.items()
        for cell in key.cells
        for code in re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
    ]
    assert samples
    for name, code in samples:
        assert names_bound(code).isdisjoint(names_bound(source(name, "given-setup")))


def test_every_task_has_been_tried_with_wrong_answers():
    tests = {(name, test) for name, key in KEYS.items() for test in points(key, "test")}
    assert tests == {(name, f"test-{task}") for name, task in WRONG}


@pytest.mark.parametrize(("name", "task", "old", "new"), ALSO_RIGHT, ids=range(len(ALSO_RIGHT)))
def test_other_right_answers_pass(name, task, old, new):
    run_key(name, "another way", {f"answer-{task}": rewritten(name, task, old, new)})


@pytest.mark.parametrize(
    ("name", "task", "numbers"),
    [
        (AUDIT, "numbers", ["my_mean", "my_sd", "my_disagreement", "my_ensemble_gain"]),
        (COMPARISONS, "intervals", ["on_these_rows", "on_new_rows"]),
        (LEAKAGE, "leak", ["leaky_mean", "honest_mean"]),
        (LEADERBOARD, "board", ["leader", "runner_up", "my_lead", "in_bold"]),
    ],
)
def test_a_classmates_numbers_fail(classes, name, task, numbers):
    mine, theirs = classes[name][:2]
    with pytest.raises(AssertionError, match="for your"):
        exec(source(name, f"test-{task}"), mine | {number: theirs[number] for number in numbers})


def test_every_student_sees_the_leak(classes):
    assert all(student["leaky_mean"] > student["honest_mean"] for student in classes[LEAKAGE])


@pytest.mark.parametrize("name", KEYS)
def test_the_marks_add_up_to_what_the_handout_says(name):
    code, writing = (sum(points(KEYS[name], kind).values()) for kind in ("test", "written"))
    said = f"**Marks:** {code + writing}, of which {code} are for code and {writing} for writing"
    assert role(opening := KEYS[name].cells[0]) == "given" and said in opening.source

"""Invented files in the shapes that people publish, each as it is and as a spreadsheet saves it."""

import csv
import json
import re
import shlex
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

import seedlab
from seedlab.cli import main

pytestmark = pytest.mark.usefixtures("quick_bundles")
CASES = Path(__file__).with_name("cases")
QUICK = "--model linear --seeds 2 --output out"


def as_it_is(source, folder):
    return source


def on_windows(source, folder):
    """With a byte-order mark, CRLF, and for CSV semicolons and decimal commas."""
    text = source.read_text(encoding="utf-8")
    if source.suffix == ".csv":
        rows = [
            [cell.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", cell) else cell for cell in row]
            for row in csv.reader(text.splitlines())
        ]
        text = "\n".join(";".join(row) for row in rows)
    (folder / source.name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    return folder / source.name


def in_excel(source, folder):
    """Where whatever looks like a number has become one, and lost its leading zeros."""
    if source.suffix != ".csv":
        return source
    book = openpyxl.Workbook()
    for row in csv.reader(source.read_text(encoding="utf-8").splitlines()):
        book.active.append([float(c) if re.fullmatch(r"-?[\d.]+", c) else c or None for c in row])
    book.save(folder / f"{source.stem}.xlsx")
    return folder / f"{source.stem}.xlsx"


@pytest.fixture(params=[as_it_is, on_windows, in_excel])
def run(request, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        words = shlex.split(line)
        for k, word in enumerate(words):
            if (CASES / word).is_file():
                words[k] = str(request.param(CASES / word, tmp_path))
        found, printed = main(words), "".join(capsys.readouterr())
        assert found == status, printed
        return json.loads(printed) if "--json" in line else printed

    return command


@pytest.mark.parametrize(
    ("line", "cause", "way_on"),
    [
        ("compare curve_old.csv curve_new.csv --metric val_acc", "'epoch'", "one row per run"),
        ("summarize board_export.csv --metric Value", "'Step'", "one row per run"),
        ("summarize episodes.csv --metric return", "'episode'", "--row"),
        ("summarize trials.csv --metric value", "'params_eta'", "--pool"),
        ("summarize trials_dict.csv --metric value", "dictionaries .* 'params'", "--pool"),
        ("summarize questions_a.csv --metric acc", "questions", "--row"),
        ("summarize questions_a.jsonl --metric acc", "questions", "--row"),
        ("summarize stray_quotes.tsv --metric accuracy", "row 3", "quote"),
        (f"audit no_header.csv --target y {QUICK}", "no header", "add a first row"),
        (
            f"audit case_is_meaning.csv --target substance {QUICK}",
            "one label or two",
            "--spellings",
        ),
    ],
)
def test_a_refusal_names_the_cause_and_the_way_on(run, line, cause, way_on):
    said = run(line, status=2)
    assert re.search(cause, said) and way_on in said


@pytest.mark.parametrize(
    ("arguments", "n"),
    [
        ("episodes.csv --metric return --row episode", 3),
        ("questions_a.csv --metric acc --row doc_id", 1),
        ("run_like_a_summary.csv --metric accuracy", 7),
        ("column_per_recipe.csv --metric wider", 4),
        ("tracker_rows_without_score.csv --metric accuracy", 3),
        ("trials.csv --metric value --pool", 12),
    ],
)
def test_runs_are_counted_and_every_row_is_accounted_for(run, arguments, n):
    found = run(f"summarize {arguments} --json")
    assert (found["n"], found["failed"]) == (n, 0)
    (account,) = [note for note in found["notes"] if note.startswith("Read ")]
    parts = re.findall(r"(\d+) (?:used|left out)", account)
    assert int(account.split()[1]) == sum(map(int, parts))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            "questions_a.jsonl questions_b.jsonl --metric acc --row doc_id --group passage",
            (0.0750, -0.0870, 0.2370, 0.351),
        ),
        (
            "repeat_fold.csv --by model --metric accuracy --holdout-ratio 0.25",
            (0.0079, -0.0113, 0.0270, 0.399),
        ),
    ],
)
def test_questions_and_repeated_folds(run, arguments, expected):
    found = run(f"compare {arguments} --json")
    assert (found["difference"], *found["interval"]) == approx(expected[:3], abs=5e-5)
    assert found["p_value"] == approx(expected[3], abs=5e-4)


def test_folds_are_summarised_with_their_holdout_ratio(run):
    line = "summarize repeat_fold.csv --by model --metric accuracy"
    assert "--holdout-ratio" in run(line)
    assert run(f"{line} --holdout-ratio 0.25 --json")["old"]["ci_low"] is not None


def test_two_columns_are_compared(run):
    found = run("compare column_per_recipe.csv --baseline baseline --candidate wider --json")
    assert [found[side]["n"] for side in ("baseline", "candidate")] == [5, 4]
    assert found["difference"] == approx(0.89175 - 0.8822)


def test_an_error_rate_is_not_taken_for_an_accuracy(run):
    line = "compare error_rate.csv --by recipe --metric 1-accuracy"
    assert "Inconclusive" in run(line) and "--better" in run(line)
    assert "Worse" in run(f"{line} --better lower")


def test_years_can_be_column_names(run):
    assert re.search(
        "Read 100 rows .*: 100 used", run(f"audit year_header.csv --target churn {QUICK}")
    )


@pytest.mark.parametrize(
    "case", ["duplicate_rows.csv --target label", "identifier_leaks.csv --target left"]
)
def test_random_labels_score_near_a_guess(run, case):
    said = run(f"audit {case} --seeds 2 --output out")
    assert seedlab.load_bundle("out").scores().mean() < 0.68
    assert "It beats" not in said


@pytest.mark.parametrize(("spellings", "classes"), [("different", 4), ("same", 2)])
def test_the_user_says_whether_case_matters(run, spellings, classes):
    run(f"audit case_is_meaning.csv --target substance --spellings {spellings} {QUICK}")
    assert len(seedlab.load_bundle("out").predicted().classes) == classes


def test_dates_as_digits_are_ordered_by_date(run):
    run(f"audit dates_as_digits.csv --target delivery --time date {QUICK}")
    assert list(seedlab.load_bundle("out").labels()) == [str(row) for row in range(74, 98)]


def test_no_cell_but_the_target_reaches_the_bundle(run):
    run("audit private_text.csv --target delivery --seeds 2 --output out")
    for path in Path("out").rglob("*.*"):
        assert b"door code" not in path.read_bytes()
    assert all(int(row) < 122 for row in seedlab.load_bundle("out").labels())
    run("audit private_text.csv --target delivery --id order_id --seeds 2 --output named")
    assert all(int(row) >= 1000 for row in seedlab.load_bundle("named").labels())

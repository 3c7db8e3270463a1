import json

import pytest

import seedlab
from seedlab.cli import main

BASE = [0.900, 0.903, 0.897, 0.901, 0.899]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, values):
    with open(name, "w") as file:
        file.write("seed,f1\n" + "".join(f"{k},{value}\n" for k, value in enumerate(values)))
    return name


@pytest.mark.parametrize(
    ("candidate", "status"), [(BASE, 0), ([0.6] * 5, 1), (["high"], 2), ([*BASE[:4], "crashed"], 3)]
)
def test_a_gates_exit_status(candidate, status, capsys):
    files = save("old.csv", BASE), save("new.csv", candidate)
    assert main(["gate", *files, "--metric", "f1", "--margin", "0.01", "--json"]) == status
    if status != 2:
        assert (
            json.loads(capsys.readouterr().out)["verdict"]
            == ["pass", "fail", "", "undecided"][status]
        )


def test_a_finished_run_without_a_score_keeps_a_gate_from_passing(capsys):
    with open("new.csv", "w") as file:
        file.write(
            "seed,status,f1\n" + "".join(f"{k},finished,{v}\n" for k, v in enumerate([*BASE, ""]))
        )
    assert (
        main(["gate", save("old.csv", BASE), "new.csv", "--metric", "f1", "--margin", "0.01"]) == 3
    )
    assert "No score in row 7" in capsys.readouterr().out


def test_saved_runs_are_compared_with_their_rows(runs, capsys):
    runs.select(seeds=range(6)).save("old")
    runs.select(seeds=range(6, 12)).save("new")
    assert (
        main(["compare", "old", "new", "--metric", "log_loss", "--looks", "6", "12", "--json"]) == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert (found["over"], found["stop"], found["next_look"]) == ("seeds and rows", False, 12)


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_the_table_command_prints_what_python_gives(format, capsys):
    import pandas as pd

    rows = [(m, d, s, v + m / 10) for m in (0, -1) for d in "xy" for s, v in enumerate(BASE)]
    frame = pd.DataFrame(rows, columns=["model", "task", "seed", "f1"]).round(3)
    frame.to_csv("all.csv", index=False)
    command = "table all.csv --metric f1 --method model --dataset task --format".split()  # noqa: SIM905
    assert main([*command, format]) == 0
    table = seedlab.results_table(frame, "f1", method="model", dataset="task")
    printed = capsys.readouterr()
    assert printed.out == getattr(table, f"to_{format}")() + "\n"
    assert printed.err == "Read 20 rows of all.csv: 20 used.\n"


def test_samples_from_lm_evaluation_harness(capsys):
    """The keys are those that its evaluator.py writes at version 0.4.13: a line per filter."""
    for name, right in [("a.jsonl", 10), ("b.jsonl", 30)]:
        with open(name, "w") as file:
            for filter_name in ("strict-match", "flexible-extract"):
                for k in range(40):
                    sample = {
                        "doc_id": k,
                        "doc": {"question": f"Why\n{k}?", "topic": f"t{k % 10}"},
                        "target": "4",
                        "arguments": {"gen_args_0": {"arg_0": "Q", "arg_1": {"until": ["\n"]}}},
                        "resps": [["4"]],
                        "filtered_resps": ["4"],
                        "filter": filter_name,
                        "metrics": ["exact_match"],
                        "doc_hash": f"d{k}",
                        "exact_match": float(k < right or filter_name != "strict-match"),
                    }
                    print(json.dumps(sample), file=file)
    command = ["compare", "a.jsonl", "b.jsonl", "--metric", "exact_match", "--row", "doc_id"]
    assert main(command) == 2
    assert "under every 'filter'" in capsys.readouterr().err
    assert main([*command, "--where", "filter=strict-match", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["difference"], found["verdict"], found["over"]) == (0.5, "better", "rows")
    assert main([*command, "--where", "filter=strict-match", "--group", "doc.topic"]) == 0
    assert "in 10 groups" in capsys.readouterr().out

import json
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import seedlab
from seedlab.cli import main
from seedlab.reading.files import MOST_ROWS

VALUES = [0.912, 0.905, 0.931, 0.899]
CLEAN = "seed,accuracy\n1,0.912\n2,0.905\n3,0.931\n4,0.899\n"
ALONE = "accuracy\n0.912\n0.905\n0.931\n0.899\n"
NAMED = "run,accuracy\nrun 1,0.912\nrun 2,0.905\nrun 3,0.931\nrun 4,0.899\n"
TWO = "recipe,seed,accuracy\n" + "".join(
    f"{name},{seed},{value + shift:.3f}\n"
    for name, shift in [("wide", 0.05), ("baseline", 0)]
    for seed, value in enumerate(VALUES)
)
SAME_RUNS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal commas": 'seed,accuracy\n1,"0,912"\n2,"0,905"\n3,"0,931"\n4,"0,899"\n',
    "one column of decimal commas": ALONE.replace(".", ","),
    "percent": "seed;accuracy\n1;91,2 %\n2;90,5%\n3;93,1%\n4;89,9%\n",
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "header case and spaces": CLEAN.replace("seed,accuracy", " Seed , ACCURACY "),
    "empty rows": "\n,\n" + CLEAN.replace("\n", "\n\n,\n"),
    "title": "Accuracy\nWeek 3, second attempt; final\n\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "header repeated": CLEAN.replace("3,", "seed,accuracy\n3,"),
    "labelled summaries": CLEAN + "\nMean,0.91\nStd. dev.,0.01\nBest,0.931\n",
    "paths, jobs and durations": "seed,accuracy,params.output_dir,slurm_job,elapsed,best_epoch\n"
    + "".join(
        f"{k},{v},out/{'abcd'[k]},{7000 + 3 * k},1h {k}m,{9 + k % 2}\n"
        for k, v in enumerate(VALUES)
    ),
    "training rows between": "seed,accuracy,train_loss\n"
    + "".join(f"{k},,0.{k + 1}\n{k},{v},\n" for k, v in enumerate(VALUES)),
    "mean plus or minus": NAMED + "mean ± sd,0.912 ± 0.014\n",
    "unlabelled summaries": CLEAN + ",0.91175\n,0.0139\n",
    "phrases": CLEAN + "Mean accuracy,0.9\nAvg (4 runs),0.9\nn,4\n25%,0.9\n",
    "phrases under names": NAMED + "Mean accuracy,0.91\nStd accuracy,0.01\n",
    "another language": CLEAN + "Mittelwert,0.912\n",
    "blank run numbers": CLEAN.replace("seed", "run") + ",0.912\n,0.014\n",
    "best and worst": "run,accuracy,notes\n1,0.912,\n2,0.905,\n3,0.931,best\n4,0.899,worst\n",
    "other metrics and run names": "params.run_name,model_f1,accuracy\n"
    + "".join(f"x_{k}_lr,0.{k + 1},{v}\n" for k, v in enumerate(VALUES)),
    "other results of each seed": "train_seed,accuracy,kappa,peak_mb,best_epoch\n"
    + "".join(f"{k},{v},0.{k + 1}1,{900 + 17 * k},{9 + k}\n" for k, v in enumerate(VALUES)),
    "line breaks in a note": CLEAN.replace("accuracy", "accuracy,notes").replace(
        "0.905", '0.905,"slow, odd,\nrerun"'
    ),
    "pruned": CLEAN.replace("\n", ",COMPLETE\n").replace("accuracy,COMPLETE", "accuracy,state")
    + "5,0.2,PRUNED\n",
    "JSON Lines": "".join(
        f'{{"config": {{"seed": {k}}}, "accuracy": {v}}}\n' for k, v in enumerate(VALUES)
    ),
    "pandas index": pd.DataFrame({"accuracy": VALUES}).to_csv(),
    "W&B": "Name,State,User,Created,Runtime,lr,seed,accuracy\n"
    + "".join(
        f"{name}-{k},finished,me,2026-03-0{k + 1}T10:00:00.000Z,6{k},0.01,{k},{v}\n"
        for k, (name, v) in enumerate(
            zip(["calm-sun", "odd-sea", "red-fog", "icy-owl"], VALUES, strict=True)
        )
    ),
    "MLflow": "run_id,status,metrics.accuracy,metrics.loss,params.lr,params.seed\n"
    + "".join(f"a{k}f,FINISHED,{v},{1 - v},0.01,{k}\n" for k, v in enumerate(VALUES)),
}


@pytest.fixture
def save(tmp_path):
    def write(text, name="scores.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("kind", SAME_RUNS)
def test_files_as_people_save_them(save, kind):
    runs = seedlab.read_scores(save(SAME_RUNS[kind]), "accuracy")
    assert (runs.scores().tolist(), runs.failed) == (VALUES, 0)


def test_an_excel_workbook(tmp_path):
    with pd.ExcelWriter(tmp_path / "scores.xlsx") as book:
        pd.DataFrame({"read me": ["hello"]}).to_excel(book, sheet_name="notes")
        table = pd.DataFrame({"Seed": [1, 2, 3, 4, "Average"], "Accuracy": [*VALUES, 0.9]})
        table.to_excel(book, sheet_name="runs", startrow=2, startcol=1, index=False)
    runs = seedlab.read_scores(tmp_path / "scores.xlsx", "accuracy")
    assert runs.scores().tolist() == VALUES
    assert "1 left out as a summary (row 8)" in str(runs)


@given(
    st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=6),
    st.sampled_from([",.", ";,", "\t.", "\t,"]),
)
def test_numbers_survive_any_dialect_exactly(tmp_path_factory, values, marks):
    path, values = tmp_path_factory.mktemp("dialect") / "scores.csv", [0.5, *values]
    table = pd.DataFrame({"seed": range(len(values)), "loss": values})
    table.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    assert seedlab.read_scores(path, "loss").scores().tolist() == values


def test_failed_and_empty_runs_are_counted_and_shown(save, capsys):
    text = (
        CLEAN.replace("accuracy", "accuracy,state") + "5,\n6,?\n7,crashed\n8,0.2,running\n9,inf\n"
    )
    assert main(["summarize", save(text), "--metric", "accuracy", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["n"], found["failed"], found["mean"]) == (4, 5, pytest.approx(np.mean(VALUES)))
    assert "rows 6, 7, 8, 9, 10" in " ".join(found["notes"])


def test_recipes_called_mean_and_max_are_no_summaries(save):
    for columns in (["pooling", "seed", "accuracy"], ["pooling", "accuracy"]):
        table = pd.DataFrame({"pooling": np.repeat(["mean", "max"], 4), "seed": [1, 2, 3, 4] * 2})
        text = table.assign(accuracy=VALUES * 2)[columns].to_csv(index=False)
        recipes = seedlab.read_recipes(save(text), "accuracy", by="pooling")
        assert {name: len(runs) for name, runs in recipes.items()} == {"mean": 4, "max": 4}


def test_a_models_size_is_no_run_number(save):
    text = "name,accuracy\nresnet-18,0.5\nresnet-34,0.6\nresnet-50,0.7\n"
    assert len(seedlab.read_recipes(save(text), "accuracy", by="name")) == 3


def test_a_total_under_a_score_per_question(save):
    runs = seedlab.read_scores(save("doc,acc\n0,1\n1,0\n2,1\n3,1\nTotal,3\n"), "acc", row="doc")
    assert runs.scores().item() == 0.75


def test_a_shorter_column_is_no_failure(save):
    path = save("seed,old,dropout,notes\n1,0.5,0.6,\n2,0.51,,crashed\n3,0.52,0.62,\n4,0.53,,\n")
    recipes = seedlab.read_recipes(path, "f1", columns=["old", "dropout"])
    assert [(len(runs), runs.failed) for runs in recipes.values()] == [(4, 0), (3, 1)]


def test_a_summary_row_that_also_sums_the_seeds(save):
    recipes = seedlab.read_recipes(save(TWO + "Total,12,7.5\n"), "accuracy", by="recipe")
    assert list(recipes) == ["wide", "baseline"]


def test_a_mean_under_each_recipe_is_left_out(save):
    text = "recipe,run,accuracy\na,1,0.5\na,2,0.7\na,mean,0.6\nb,1,0.1\nb,2,0.3\nb,mean,0.2\n"
    assert [len(r) for r in seedlab.read_recipes(save(text), "accuracy", by="recipe").values()] == [
        2,
        2,
    ]


def test_a_failed_seed_that_was_tried_again_can_still_be_paired(save):
    text = "lr,seed,f1\n0.1,1,0.5\n0.1,2,\n0.1,2,0.6\n1e-3,1,0.6\n0.001,2,0.9\n"
    old, new = seedlab.read_recipes(save(text), "f1", by="lr").values()
    assert (old.failed, seedlab.compare(old, new, paired=True).difference) == (
        1,
        pytest.approx(0.2),
    )


def test_the_user_says_whether_two_spellings_are_one_recipe(save):
    path = save("recipe,accuracy\nCafé,0.5\nCafe\u0301,0.6\nCAFÉ.,0.7\n")
    with pytest.raises(ValueError, match="may be one label or two"):
        seedlab.read_recipes(path, "accuracy", by="recipe")
    for spellings, sizes in [("same", [3]), ("different", [2, 1])]:
        recipes = seedlab.read_recipes(path, "accuracy", by="recipe", spellings=spellings)
        assert list(map(len, recipes.values())) == sizes


@pytest.mark.parametrize("text", ['[{"accuracy": 0.5}]', '{\n "accuracy": 0.5\n}'])
def test_other_json_is_named_as_such(save, text):
    with pytest.raises(ValueError, match="JSON of another layout"):
        seedlab.read_scores(save(text, "results.json"), "accuracy")


def test_line_breaks_in_cells_do_not_count_towards_the_limit(save):
    text = 'seed,accuracy,notes\n1,0.5,"a' + "\n" * 100_000 + 'b"\n'
    text += "".join(f'{k},0.6,"a' + "\n" * 100_000 + 'b"\n' for k in range(2, 13))
    assert text.count("\n") > MOST_ROWS
    assert len(seedlab.read_scores(save(text), "accuracy")) == 12


def test_a_far_stray_cell_in_a_workbook_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    for row in [("seed", "accuracy"), *enumerate(VALUES)]:
        book.active.append(row)
    book.active["XFD500000"] = "oops"
    book.save(tmp_path / "scores.xlsx")
    runs = seedlab.read_scores(tmp_path / "scores.xlsx", "accuracy")
    assert runs.scores().tolist() == VALUES
    assert "1 left out as a note (row 500000)" in str(runs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("accuracy", "acuracy"), "did you mean 'acuracy'"),
        (CLEAN.replace("0.905", "0.9o5"), "row 3, column 'accuracy': '0.9o5' is not a number"),
        (CLEAN.replace("0.905", "90.5%"), "row 2.*no % sign"),
        (CLEAN.replace(".", ","), "row 2 has more cells than the header"),
        ("seed;accuracy\n1;0,5\n2;0.6\n3;0,7\n", "row 3.*another decimal mark"),
        ("seed;accuracy\n1;1,234\n2;2,345\n", "decimals or thousands"),
        (TWO, "mixes recipes.*'recipe' is wide, baseline"),
        ("lr,accuracy\n0.1,0.5\n0.2,0.6\n", "mixes recipes.*'lr'"),
        ("name,accuracy\na-1,0.5\na-2,0.6\nb-1,0.7\nb-2,0.8\n", "mixes recipes.*'name' is a, b"),
        ("model,accuracy\nresnet18,0.5\nresnet34,0.6\n", "'model' is resnet18, resnet34"),
        ("loss_fn,accuracy\nce,0.5\nce,0.6\nfocal,0.5\nfocal,0.7\n", "mixes recipes.*'loss_fn'"),
        ("params.dropout,accuracy\n,0.5\n0.5,0.6\n", "'params.dropout' is empty, 0.5"),
        (
            "split,accuracy\ntrain,0.5\ntest,0.6\ntest,0.7\n",
            "does not show that each row is a run.*'split'",
        ),
        ("run,epoch,accuracy\n1,1,0.5\n1,2,0.6\n", "a row per epoch"),
        (CLEAN + "target,0.95\n", "row 6.*is no number like the rest"),
        (CLEAN.replace("0.905", "90.5"), "a share among percentages"),
        (CLEAN + "4,0.7\n", "rows 5 and 6 share the seed 4"),
        (CLEAN + ",0.7\n", "row 6.*is no number like the rest"),
        ("n,kk,accuracy\n0,56,0.5\n1,43,0.6\n2,44,0.7\n", "does not show that each row is a run"),
        ("name,leaves,accuracy\nred,56,0.5\nodd,43,0.6\nicy,44,0.7\n", "'leaves'"),
        (
            "seed,eta,accuracy\n0,1e-4,0.5\n1,0.06,0.6\n2,2e-4,0.7\n3,0.02,0.7\n",
            "mixes recipes.*'eta'",
        ),
        ("seed,k,accuracy\n0,8,0.5\n1,8,0.6\n2,64,0.7\n3,64,0.7\n", "mixes recipes.*'k'"),
        (
            "accuracy\n" + "".join(f"0.{k}\n" for k in (50, 61, 70, 69, 75, 78, 80, 81)),
            "moves steadily",
        ),
        ('{"accuracy": 0.5}\n{"accur', "line 2, is cut short"),
        ("seed,accuracy\n1,{'top1': 0.5}\n", "a dictionary, not a number"),
        ('seed,accuracy,note\n1,0.5,"\n2,0.6,x\n3,0.7,"\n', "row 2.*stray"),
        (
            "seed,loss,accuracy\n0,ce,0.5\n1,ce,0.6\n2,focal,0.7\n3,focal,0.7\n",
            "mixes recipes.*'loss'",
        ),
        ("seed,beta,accuracy\n0,.9,0.5\n1,.9,0.6\n2,.99,0.7\n3,.99,0.7\n", "mixes recipes.*'beta'"),
        ("loss,accuracy\n0.9,0.5\n0.7,0.6\n0.6,0.65\n0.5,0.7\n", "moves steadily"),
        ("file,accuracy\na.png,0.5\nb.png,0.9\nc.png,0.6\n", "each row is a run.*'file'"),
        ("state,accuracy\nhmm,0.5\n", "no known status"),
        ("accuracy,accuracy\n1,2\n", "two columns"),
        ('seed,accuracy\n1,"0.5\n', "check its quotes"),
        ("seed,accuracy\n1,\n", "no scores"),
        ("seed,accuracy\n", "no rows"),
        ("", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("accuracy\n" + "1\n" * (MOST_ROWS + 100), "over the limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_name_their_cause(save, text, message):
    with pytest.raises(ValueError, match=message):
        seedlab.read_scores(save(text), "accuracy")


def test_compare_takes_one_file_or_two(save, capsys):
    better = [round(value + 0.05, 3) for value in VALUES]
    other = save(pd.DataFrame({"Accuracy": better}).to_csv(index=False), "other.csv")
    for files in ([save(TWO, "two.csv"), "--by", "recipe"], [save(CLEAN), other]):
        assert main(["compare", *files, "--metric", "accuracy", "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["verdict"], found["difference"]) == ("better", pytest.approx(0.05))
        assert found["p_value"] == pytest.approx(
            stats.ttest_ind(better, VALUES, equal_var=False).pvalue
        )


def test_mistakes_exit_with_2_and_overwrite_nothing(save, capsys):
    clean, percent = save(CLEAN), save("accuracy\n91.2\n90.5\n", "percent.csv")
    picture = save("mine", "plot.png")
    for arguments, message in [
        (["summarize", "nowhere.csv"], "no file"),
        (["summarize", save("junk", "scores.xlsx")], "no Excel workbook"),
        (["summarize", clean, "--plot", picture], "exists"),
        (["compare", clean], "two files"),
        (["compare", clean, percent], "use one unit"),
        (["compare", clean, "--by", "seed"], "needs two recipes"),
    ]:
        assert main([*arguments, "--metric", "accuracy"]) == 2
        assert message in capsys.readouterr().err


def test_quick_commands_do_not_load_slow_libraries(save):
    def loaded(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "seedlab", *arguments]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return {line.rpartition("|")[2].strip() for line in report.splitlines()}

    assert not loaded("--help") & {"numpy", "pandas"}
    assert not loaded("summarize", save(CLEAN), "--metric", "accuracy") & {"sklearn", "matplotlib"}

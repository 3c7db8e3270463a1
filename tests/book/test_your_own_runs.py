"""The seven jobs, run as the page shows them."""

import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.tree import ExtraTreeRegressor

from helpers import ROOT
from seedlab.cli import main

PAGE = (ROOT / "book" / "your-own-runs.md").read_text(encoding="utf-8")
JOBS = re.findall(r"```(python|bash)\n(.*?)```", PAGE, re.DOTALL)


def test_each_job_takes_five_lines_at_most_and_works(tmp_path, monkeypatch, capsys):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    monkeypatch.chdir(tmp_path)
    rng, labels = np.random.default_rng(0), np.arange(30) % 3
    (tmp_path / "predictions").mkdir()
    np.save("y.npy", labels)
    for seed in range(3):
        np.save(f"predictions/seed{seed}.npy", rng.dirichlet([1, 1, 1], 30))
    results = pd.DataFrame({"method": list("ab") * 10, "dataset": list("xxyy") * 5})
    results = results.assign(seed=np.arange(20) // 4, accuracy=rng.normal(0.9, 0.001, 20).round(4))
    results.to_csv("results.csv", index=False)
    for name, method in [("main", "a"), ("change", "b")]:
        results[(results["method"] == method) & (results["dataset"] == "x")].to_csv(f"{name}.csv")
    for name, case in [("old", "a"), ("new", "b")]:
        shutil.copy(ROOT / "tests" / "cli" / "cases" / f"questions_{case}.jsonl", f"{name}.jsonl")
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    yours = {"X": X, "y": y, "model": ExtraTreeRegressor(), "y_validation": torch.tensor(labels)}
    yours["train"] = lambda seed: torch.nn.Linear(1, 3)(torch.rand(30, 1)).softmax(dim=1)

    printed = []
    for language, code in JOBS:
        assert len([line for line in code.splitlines() if line]) <= 5
        if language == "python":
            exec(code, dict(yours))
        else:
            assert main(shlex.split(code)[1:]) == 0
        printed.append(capsys.readouterr().out)
    expected = ["new evaluation rows", "", " 20 ", "across 3 runs", r"\textbf", "+0.0750", "Pass:"]
    assert all(words in text for words, text in zip(expected, printed, strict=True))
    assert "rows change label" in (tmp_path / "report.html").read_text("utf-8")

"""The seven jobs, run as the page shows them."""

import re

import pytest

import seedlab
from examples import run_page
from helpers import ROOT

PAGE = "book/your-own-runs.md"


def test_each_job_takes_five_lines_at_most_and_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, *jobs = re.findall(r"```\w+\n(.*?)```", (ROOT / PAGE).read_text("utf-8"), re.DOTALL)
    assert all(len([line for line in code.splitlines() if line]) <= 5 for code in jobs)
    _, *printed = run_page(PAGE)
    expected = ["and new evaluation", "", " 20 ", "across 3 runs", r"\textbf", "rows only", "Pass:"]
    assert all(words in text for words, text in zip(expected, printed, strict=True))
    assert "rows change label" in (tmp_path / "report.html").read_text("utf-8")


def test_a_tensor_will_do():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")

    def train(seed):
        return torch.nn.Linear(1, 3)(torch.rand(30, 1)).softmax(dim=1)

    runs = seedlab.sweep_function(train, range(3), y=torch.arange(30) % 3)
    assert runs.labels().shape == (3, 30) and runs.scores("log_loss").is_unique

"""The scripts still give the recorded results. SEEDLAB_PUBLISHED names the folder of data sets."""

import hashlib
import os
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import seedlab
from tools.recording import tables
from tools.recording.__main__ import RECORDED

DATA = Path(os.environ.get("SEEDLAB_PUBLISHED", "no such folder"))


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"set SEEDLAB_PUBLISHED to a folder that holds {name}")
    checksum = hashlib.sha256((DATA / name).read_bytes()).hexdigest()
    assert checksum in (RECORDED / "README.md").read_text(encoding="utf-8")
    return DATA / name


def script(name, model):
    transformers = pytest.importorskip("transformers", reason="`make record` installs transformers")
    try:
        transformers.AutoConfig.from_pretrained(model)
    except OSError:
        pytest.skip(f"the model {model} cannot be downloaded")
    return import_module(f"tools.recording.{name}")


def test_a_recorded_seed_trains_to_the_same_model():
    files = [data_file(f"banking77/{part}.csv") for part in ("train", "test")]
    fine_tuning = script("fine_tuning", "sentence-transformers/all-MiniLM-L6-v2")
    again = fine_tuning.train(*map(fine_tuning.read_questions, files), seed=1, epochs=3)
    labels = seedlab.load_runs(seedlab.recorded("fine-tuning/three-epochs")).labels()
    differing = labels.ne(again.argmax(axis=1)).mean(axis=1)
    assert differing[1] <= 0.02 < differing.drop(1).min()  # another seed would not pass


def test_recorded_questions_get_the_same_marks(tmp_path, monkeypatch):
    file = data_file("xquad/xquad.en.json")
    answering = script("answering", "google/flan-t5-small")
    questions = answering.read_questions(file).query("passage % 40 == 1")
    monkeypatch.setitem(answering.SWEEPS, ("flan-t5-small", "question-last"), {0.0: 1, 0.7: 1})
    again = answering.evaluate(questions, "flan-t5-small", "question-last", tmp_path)
    recorded = pd.read_csv(seedlab.recorded("answers.csv.gz"))
    both = again.merge(recorded, on=list(recorded.columns.drop("exact_match")))
    assert len(both) == 2 * len(questions) > 50 and 0.2 < both["exact_match_y"].mean() < 0.8
    assert np.mean(both["exact_match_x"] != both["exact_match_y"]) <= 0.05


def test_a_seed_of_each_method_gives_the_same_rows(tmp_path, monkeypatch):
    data_file("tables/parkinsons.data")
    voices = {"voices": tables.read_tables(DATA)["voices"]}
    monkeypatch.setattr(tables, "read_tables", lambda _: voices)
    monkeypatch.setattr(tables, "SEEDS", [1])
    recorded = pd.read_csv(seedlab.recorded("tables.csv.gz")).query(
        "dataset == 'voices' & seed == 1"
    )
    again = tables.record(DATA, tmp_path)
    assert again.to_numpy().tolist() == recorded.to_numpy().tolist()

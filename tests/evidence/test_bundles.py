import hashlib
import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import seedlab
from helpers import ROOT, capsule_file
from seedlab.cli import main
from seedlab.evidence.storage import files_in
from seedlab.network import randomness
from seedlab.sweeping.fitting import Job

VERSION_1 = ROOT / "tests" / "fixtures" / "bundle-version-1"
MOONS = "seedlab:capsules/two-moons.json"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh") / "bundle"
    assert main(["repeat", MOONS, "--output", str(folder)]) == 0
    return folder


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "bundle")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def rewrite_manifest(folder):
    hashes = {n: hashlib.sha256(c).hexdigest() for n, c in contents(folder).items()}
    del hashes["manifest.json"]
    (folder / "manifest.json").write_text(json.dumps({"format_version": 1, "files": hashes}))


def replace_text(folder, pattern, old, new):
    for path in folder.glob(pattern):
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def change_arrays(folder, pattern, change):
    for path in folder.glob(pattern):
        np.save(path, change(np.load(path)))


def drop_last_seed(folder):
    for path in folder.glob("*/runs.csv"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    change_arrays(folder, "*/*.npy", lambda array: array[:-1])


def test_a_version_1_bundle_opens_whole_and_can_be_rerun(fresh):
    runs = seedlab.load_bundle(VERSION_1)
    stated = pd.read_csv(VERSION_1 / "trial-1" / "runs.csv")
    pd.testing.assert_frame_equal(runs.table, stated)
    assert runs.probabilities().shape == (12, 60)
    assert seedlab.record(runs).environment["scikit-learn"] == "1.9.1"
    assert main(["verify", str(VERSION_1), "--against", str(fresh), "--tolerance", "1e-9"]) == 0
    assert seedlab.compare(runs, seedlab.load_bundle(fresh)).over == "seeds and rows"


def test_the_import_review_capsule_is_the_course_protocol(tmp_path, split):
    capsule = capsule_file(tmp_path, {"seeds": [3, 7]}, "import-review")
    assert seedlab.repeat(capsule, tmp_path / "out")
    stored = seedlab.load_bundle(tmp_path / "out")
    direct = seedlab.sweep(seedlab.import_recipe(), split, [3, 7])
    assert stored.splits == direct.splits
    pd.testing.assert_frame_equal(stored.probabilities(), direct.probabilities(), atol=1e-12)
    assert "different experiments" in str(seedlab.compare_bundles(VERSION_1, tmp_path / "out"))


@pytest.mark.usefixtures("quick_bundles")
def test_a_rerun_is_held_to_the_tolerance(tmp_path, monkeypatch):
    real = randomness.initial_weights  # another machine's arithmetic, much exaggerated
    monkeypatch.setattr(randomness, "initial_weights", lambda *a: real(*a) * (1 + 1e-5))
    rerun = tmp_path / "rerun"
    seedlab.repeat(MOONS, rerun)
    old, new = (seedlab.load_bundle(each).probabilities() for each in (VERSION_1, rerun))
    gap = (old - new).abs().max(axis=None)
    assert gap > 1e-6
    assert not seedlab.compare_bundles(VERSION_1, rerun)
    assert not seedlab.compare_bundles(VERSION_1, rerun, tolerance=0.99 * gap)
    assert seedlab.compare_bundles(VERSION_1, rerun, tolerance=1.01 * gap)


def test_verification_does_not_depend_on_how_numbers_are_displayed(bundle):
    replace_text(bundle, "report.html", ">0.8833<", ">0.88333<")
    replace_text(bundle, "report.html", ">0.9667<", ">0.97<")
    rewrite_manifest(bundle)
    assert seedlab.verify(bundle)


def test_the_report_is_self_contained_and_the_same_every_time(fresh):
    page = (fresh / "report.html").read_bytes()
    assert seedlab.render_report(fresh).encode() == seedlab.render_report(fresh).encode() == page
    assert b"http:" not in page and b"https:" not in page and b"<script" not in page
    for claim in ["Independently reproduced", "Reviewed by a person", "Archived"]:
        assert f"{claim} <b>No</b>".encode() in page
    assert b"Executed and verified <b>Yes</b>" in page


@pytest.mark.parametrize(
    ("tamper", "problem"),
    [
        (
            lambda b: replace_text(b, "report.html", "Seed audit", "Proof"),
            "report.html has changed",
        ),
        (lambda b: (b / "figure.png").unlink(), "figure.png is missing"),
        (lambda b: (b / "trial-1" / ".hidden").touch(), "trial-1/.hidden is extra"),
        (lambda b: (b / "manifest.json").unlink(), "manifest.json is missing"),
        (lambda b: (b / "manifest.json").write_text("[]"), "cannot be read"),
        (lambda b: replace_text(b, "manifest.json", '"rows.csv"', '"../rows.csv"'), "outside"),
        (lambda b: replace_text(b, "manifest.json", '"rows.csv"', '"/rows.csv"'), "outside"),
        (lambda b: (b / "link").symlink_to(b.parent), "is a link"),
    ],
)
def test_plain_tampering_is_caught(bundle, capsys, tamper, problem):
    tamper(bundle)
    assert main(["verify", str(bundle)]) == 1
    assert problem in capsys.readouterr().out
    with pytest.raises(ValueError, match="does not verify"):
        seedlab.load_bundle(bundle)


@pytest.mark.parametrize(
    ("tamper", "problem"),
    [
        (drop_last_seed, "exactly the declared seeds: see 397"),
        (lambda b: replace_text(b, "*/runs.csv", "47,ok,0.9,", "47,ok,0.95,"), "seed 47"),
        (lambda b: replace_text(b, "*/runs.csv", "47,ok,", "47,failed,"), "per finished run"),
        (lambda b: change_arrays(b, "*/predicted-0.npy", lambda a: 1 - a), "do not follow"),
        (lambda b: change_arrays(b, "trial-2/prob*", lambda a: a * (1 + 1e-14)), "do not agree"),
        (lambda b: change_arrays(b, "*/prob*", lambda a: a.astype(object)), "cannot be read"),
        (
            lambda b: replace_text(b, "findings.json", '"met": true', '"met": false'),
            "criterion.met",
        ),
        (lambda b: replace_text(b, "capsule.json", "0.0166", "0.5"), "criterion.met"),
        (lambda b: replace_text(b, "record.json", '"mean": 0.9', '"mean": 0.8'), "record.json"),
        (lambda b: replace_text(b, "report.html", ">0.8833<", ">0.9833<"), "report.html"),
        (lambda b: replace_text(b, "report.html", '<data value="run.1.', "<x "), "report.html"),
        (lambda b: replace_text(b, "report.html", "<b>No</b>", "<b>Yes</b>"), "stronger"),
        (lambda b: replace_text(b, "report.html", "afterwards", "beforehand"), "stronger"),
        (lambda b: replace_text(b, "capsule.json", "[8]", "[512]"), "another recipe"),
        (lambda b: replace_text(b, "capsule.json", "20260721", "1"), "another split"),
        (lambda b: replace_text(b, "record.json", ': "validation"', ': "test"'), "other data"),
        (lambda b: (b / "notes.txt").touch(), "notes.txt is extra"),
        (lambda b: (b / "figure.png").unlink(), "figure.png is missing"),
        (lambda b: (b / "rows.csv").unlink(), "rows.csv is missing"),
    ],
)
def test_tampering_is_caught_when_the_manifest_was_rewritten(bundle, tamper, problem):
    rewrite_manifest(bundle)
    assert seedlab.verify(bundle)
    tamper(bundle)
    rewrite_manifest(bundle)
    assert problem in "\n".join(seedlab.verify(bundle).problems)


@pytest.mark.parametrize("name", ["thesis.tex", "report.html", "unfinished/draft.txt"])
def test_a_folder_with_anything_in_it_is_left_alone(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert main(["repeat", MOONS, "--output", str(tmp_path)]) == 2
    assert contents(tmp_path) == {name: b"mine"}


def test_a_finished_bundle_is_not_overwritten(bundle):
    assert main(["repeat", MOONS, "--output", str(bundle)]) == 2
    assert contents(bundle) == contents(VERSION_1)


def test_after_a_kill_the_same_command_carries_on(tmp_path, monkeypatch):
    recipe = {"model": "RandomForestClassifier", "settings": {"n_estimators": 50}}
    out = tmp_path / "out"
    command = ["repeat", str(capsule_file(tmp_path, {"recipe": recipe})), "--output", str(out)]
    with subprocess.Popen([sys.executable, "-m", "seedlab", *command]) as process:
        while process.poll() is None and not list(out.glob("unfinished/trial-1/*.npz")):
            time.sleep(0.01)
        process.kill()
    assert "unfinished" in str(seedlab.verify(out))
    assert main(["repeat", MOONS, "--output", str(out)]) == 2  # another capsule may not take over

    fitted, real = [], Job.fit
    monkeypatch.setattr(Job, "fit", lambda job, seed: fitted.append(seed) or real(job, seed))
    assert main(command) == 0
    assert 11 not in fitted  # the first seed had been saved


@pytest.mark.usefixtures("quick_bundles")
def test_a_full_disk_at_any_write_leaves_nothing_that_verifies(tmp_path, monkeypatch):
    def fsync(_):
        written.append(True)
        if len(written) > 1:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    out, failures = tmp_path / "out", 0
    command = ["repeat", str(capsule_file(tmp_path, {"seeds": [1, 2]})), "--output", str(out)]
    written = []
    while main(command) == 2 and failures < 40:  # each attempt has room for one more file
        assert not seedlab.verify(out)
        written.clear()
        failures += 1
    assert failures > 15
    assert seedlab.verify(out)

"""Whatever goes wrong while a bundle is written, its finished runs stay."""

from contextlib import nullcontext

import pytest

import seedlab
from helpers import ROOT, capsule_file
from seedlab.evidence import output_folder, repeating, trials


@pytest.fixture
def repeat(tmp_path):
    data = tmp_path / "moons.csv"
    data.write_bytes((ROOT / "data" / "two_moons.csv").read_bytes())
    capsule = capsule_file(tmp_path, {"seeds": [1, 2], "data.file": "moons.csv"})
    return lambda: seedlab.repeat(capsule, tmp_path / "out")


def saved(tmp_path):
    return len(seedlab.load_runs(tmp_path / "out" / "unfinished" / "trial-1"))


@pytest.mark.usefixtures("quick_bundles")
def test_a_second_command_is_turned_away_and_harms_nothing(repeat, monkeypatch):
    def figure_png(runs):
        with pytest.raises(ValueError, match="is in use"):
            repeat()
        return b"the first command carries on"

    monkeypatch.setattr(repeating, "figure_png", figure_png)
    assert repeat()


def test_an_error_in_the_second_trial_keeps_the_first(repeat, tmp_path, monkeypatch):
    def run_trial(experiment, folder, trial):
        return trials.run_trial(experiment, folder, 1) if trial == 1 else int("no number")

    monkeypatch.setattr(repeating, "_second_trial", lambda *_: nullcontext())
    monkeypatch.setattr(repeating, "run_trial", run_trial)
    with pytest.raises(ValueError, match="no number"):
        repeat()
    assert saved(tmp_path) == 2
    versions = output_folder.code_versions()
    monkeypatch.setattr(output_folder, "code_versions", lambda: versions | {"numpy": "9"})
    with pytest.raises(ValueError, match="this has changed: numpy"):
        repeat()
    assert saved(tmp_path) == 2


def test_data_that_changes_midway_is_named(repeat, tmp_path, monkeypatch):
    def run_trial(*arguments):
        with open(tmp_path / "moons.csv", "a") as data:  # before the second process has started up
            data.write("POINT-999,0,0,1\n")
        return trials.run_trial(*arguments)

    monkeypatch.setattr(repeating, "run_trial", run_trial)
    with pytest.raises(ValueError, match="this has changed: the data file"):
        repeat()
    assert saved(tmp_path) == 2


@pytest.mark.usefixtures("quick_bundles")
def test_what_file_browsers_leave_behind_is_ignored(repeat, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / ".DS_Store").touch()
    assert repeat()
    for name in ["trial-1/Thumbs.db", "._report.html", "desktop.ini"]:
        (tmp_path / "out" / name).touch()
    assert seedlab.verify(tmp_path / "out")

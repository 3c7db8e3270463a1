import re

import pytest

import seedlab
from helpers import ROOT
from seedlab.cli import main
from seedlab.cli.options import parser
from seedlab.cli.output import FLAGS

FOLDS = "model,fold,f1\n" + "".join(f"{m},{k},0.{k}{len(m)}\n" for m in ("a", "bb") for k in (1, 2))


def every_flag():
    commands = parser()._subparsers._group_actions[0].choices.values()
    return {flag for each in commands for flag in re.findall(r"--[a-z-]+", each.format_help())}


def test_only_the_command_spells_flags():
    assert {flag.split()[0] for flag in FLAGS.values()} <= every_flag()
    for path in [*ROOT.glob("seedlab/*/*.py"), *ROOT.glob("seedlab/**/*.html")]:
        if path.parent.name != "cli":
            spelt = set(re.findall(r"--[a-z-]+", path.read_text(encoding="utf-8")))
            assert not spelt & every_flag(), path


def test_one_mistake_is_worded_for_whoever_made_it(tmp_path, capsys):
    (path := tmp_path / "folds.csv").write_text(FOLDS)
    with pytest.raises(ValueError, match="`holdout_ratio`"):
        seedlab.compare(*seedlab.read_recipes(path, "f1", by="model").values())
    assert main(["compare", str(path), "--by", "model", "--metric", "f1"]) == 2
    assert "pass --holdout-ratio," in capsys.readouterr().err

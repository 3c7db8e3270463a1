"""Other people's per-run results, which are not in this repository. See the methods page."""

import os
import re
from pathlib import Path

import pandas as pd
import pytest

import seedlab
from helpers import ROOT
from tools.measuring import calibrate, studies

FOLDER = Path(os.environ.get("SEEDLAB_PUBLISHED", ROOT.parent / "shared" / "data"))
PAGE = (ROOT / "book" / "methods.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["hyperparameter_results", "berts_of_a_feather"])
def test_the_methods_page_prints_what_it_says(name, monkeypatch, capsys):
    found = list(FOLDER.glob(f"**/{name}*.csv*"))
    if not found:
        pytest.skip(f"set SEEDLAB_PUBLISHED to a folder that holds the authors' {name} file")
    examples = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", PAGE)
    ((code, printed),) = [example for example in examples if name in example[0]]
    monkeypatch.chdir(found[0].parent)
    exec(code, {})
    assert capsys.readouterr().out == printed


def real_shapes():
    """Runs drawn at random from four published columns of scores."""
    berts = next(FOLDER.glob("**/berts_of_a_feather*.csv"), None)
    taggers = next(FOLDER.glob("**/hyperparameter_results.csv*"), None)
    if not (berts and taggers):
        pytest.skip("set SEEDLAB_PUBLISHED to a folder that holds both authors' files")
    names = ["MNLI dev acc.", "ln_subject/object_swap", "ln_passive"]
    columns = {name: seedlab.read_scores(berts, name).values() for name in names}
    table = pd.read_csv(taggers, sep="\t", usecols=["Dataset", "Test_F1"])
    columns["NER"] = table.query("Dataset == 'conll2003_ner.pkl'")["Test_F1"].to_numpy()
    return {name: lambda rng, n, pool=pool: rng.choice(pool, n) for name, pool in columns.items()}


def test_the_defaults_hold_on_real_scores():
    shapes = real_shapes()
    for row in calibrate.on_shapes(studies.typical_run, shapes):
        assert row.rates([5], 300)[0] <= 8 + 3, row.label  # the target, and the simulation's noise
    for row in calibrate.on_shapes(studies.identical_recipes, shapes):
        assert max(row.rates([(5, 5), (30, 3)], 300)) <= 5 + 3, row.label

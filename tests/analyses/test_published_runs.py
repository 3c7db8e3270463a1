"""Other people's per-run results, which are not in this repository. See the methods page."""

import os
import re
from pathlib import Path

import pytest

from helpers import ROOT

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

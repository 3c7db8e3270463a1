import json

import pytest

import seedlab
from helpers import ROOT, capsule_file
from seedlab.cli import main


@pytest.mark.parametrize("name", ["two-moons", "import-review"])
def test_the_shipped_capsules_are_valid(name):
    assert main(["validate", str(ROOT / "data" / "capsules" / f"{name}.json")]) == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sedes": [1]}, "sedes: is an unknown key"),
        ({"split.stratfy": True}, "split.stratfy: is an unknown key"),
        ({"question": ""}, "question:"),
        ({"format_version": 3}, "format_version:"),
        ({"seeds": [1, 1]}, "seeds: lists 1 twice"),
        ({"seeds": [1, 2.5]}, "seeds.1:"),
        ({"metrics": ["accuracy", "logloss"]}, "metrics.1: .* did you mean 'log_loss'"),
        ({"metrics": ["accuracy", "r2"]}, "metrics.1: 'r2' does not apply"),
        ({"recipe.model": "os.system"}, "recipe.model: 'os.system' is not allowed"),
        ({"recipe.settings.random_state": 1}, "recipe.settings.random_state:"),
        ({"recipe.settings.alpha": -1}, "recipe.settings.alpha:"),
        ({"recipe": {"model": "Ridge", "settings": {"alpha": "high"}}}, "recipe.settings.alpha:"),
        ({"split.sizes": [0.5, 0.2, 0.2]}, "split.sizes:"),
        ({"split.score_on": "test"}, "split.sizes:"),
        ({"criterion.fixed": "maybe"}, "criterion.fixed:"),
        ({"criterion.metric": "f1"}, "criterion.metric:"),
        ({"criterion.at_most": 0.001}, "criterion: at_least is above"),
        ({"split.group": "site"}, "split.group:"),
        ({"data.sha256": "unknown"}, "its checksum is 0045"),
        ({"max_fits": 23}, "max_fits: is 23, but two trials take 24"),
        ({"data.numbers": ["x1", "moon"]}, "data: 'moon' has more than one role"),
        ({"data.numbers": ["x1", "Moon"]}, "cannot also be a feature"),
        ({"data.numbers": ["x1", "x22"]}, "data.numbers: .* did you mean 'x2'"),
        ({"data.sha256": "0" * 64}, "data.sha256:"),
        ({"data.file": "gone.csv"}, "data.file: cannot find"),
        ({"extra": 1, "seeds": [1, 1], "recipe.model": "X"}, "(?s)extra:.*seeds:.*recipe.model:"),
    ],
)
def test_each_fault_is_named_by_its_field(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        seedlab.validate(capsule_file(tmp_path, changes))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "capsule:"),
        ('{"seeds": [1], "seeds": [2]}', "appears twice"),
        (json.dumps({"question": "x" * 2_000_000}), "over the limit"),
    ],
    ids=range(5),
)
def test_files_that_are_no_capsule(tmp_path, capsys, text, message):
    (tmp_path / "capsule.json").write_text(text)
    assert main(["validate", str(tmp_path / "capsule.json")]) == 2
    assert message in capsys.readouterr().err

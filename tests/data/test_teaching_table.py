import hashlib

import pytest
from sklearn.linear_model import LogisticRegression

import seedlab
from helpers import ROOT
from tools.building.make_data import TABLE, teaching_table, two_moons


def test_the_table_has_the_checksum_in_its_datasheet():
    datasheet = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    assert hashlib.sha256(TABLE.read_bytes()).hexdigest() in datasheet


def test_the_generator_makes_the_committed_table():
    assert teaching_table().encode() == TABLE.read_bytes()
    assert two_moons().encode() == TABLE.with_name("two_moons.csv").read_bytes()


def test_the_table_has_the_published_shape_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imports = seedlab.load_imports()
    assert list(imports) == ["batch_id", *seedlab.IMPORT_FEATURES, "needs_manual_review"]
    assert imports["needs_manual_review"].value_counts().to_dict() == {0: 832, 1: 368}
    assert imports["batch_id"].iloc[[0, -1]].tolist() == ["IMPORT-0001", "IMPORT-1200"]


def test_fresh_rows_follow_the_rule_in_the_datasheet():
    fresh = seedlab.draw_imports(100_000, seed=1)
    X, y = fresh[seedlab.IMPORT_FEATURES], fresh[seedlab.IMPORT_TARGET]
    weights = LogisticRegression().fit((X - X.mean()) / X.std(), y).coef_[0]
    assert weights == pytest.approx([0, 0, 0.45, 0.30, 0.45, 0.35, 0.30, 0], abs=0.025)
    assert seedlab.true_probability(fresh).mean() == pytest.approx(y.mean(), abs=0.005)

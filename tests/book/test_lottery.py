import numpy as np
import pytest

from lesson_suite.reuse import reusing_networks
from tools.building import lottery


def test_the_thousand_runs_are_what_the_code_gives():
    with reusing_networks():
        assert lottery.run_lottery() == lottery.TABLE.read_text()


def test_the_pages_conclusions():
    assert lottery.leads(1) == pytest.approx([0, 0], abs=1e-12)
    apparent, real = np.transpose([lottery.leads(n) for n in (2, 12, 100)])
    assert (np.diff(apparent - real) > 0).all()
    winners = [lottery.false_winners(n) for n in lottery.SEEDS_EACH]
    assert winners == sorted(winners, reverse=True)
    for n in lottery.SEEDS_EACH[1:]:
        assert 0.01 < np.mean([decisive for _, decisive in lottery.contests(n)]) < 0.06

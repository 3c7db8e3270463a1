"""Many lessons train the same networks on the same rows. The tests need train each only once.

nbval's kernels know nothing of this, so every stored output still comes from real training.
"""

import copy
from contextlib import contextmanager
from unittest.mock import patch

import joblib

from seedlab.network import stack
from seedlab.network.estimator import SEED_PARAMETERS, fit_together

_FITTED = {}


def _fit_those_not_seen_before(networks, X, y):
    shared = joblib.hash([stack.all_but_the_seeds(networks[0]), X, y])
    keys = [(shared, *(getattr(each, name) for name in SEED_PARAMETERS)) for each in networks]
    new = {key: each for key, each in zip(keys, networks, strict=True) if key not in _FITTED}
    if new:
        fit_together(list(new.values()), X, y)
        _FITTED.update({key: copy.copy(vars(each)) for key, each in new.items()})
    for key, each in zip(keys, networks, strict=True):
        vars(each).update(_FITTED[key])


@contextmanager
def reusing_networks():
    with patch.object(stack, "fit_together", _fit_those_not_seen_before):
        yield

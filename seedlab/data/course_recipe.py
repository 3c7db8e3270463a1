"""The split and the recipe that lesson 03 builds by hand, for later lessons to reuse."""

from typing import Any

from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from seedlab.data.teaching_table import IMPORT_FEATURES, IMPORT_TARGET, load_imports
from seedlab.runs.splits import Split
from seedlab.runs.splitting import freeze_split


def import_split(seed: int = 41027) -> Split:
    """Split the teaching table 480/360/360, with rows named by ``batch_id``."""
    imports = load_imports().set_index("batch_id")
    return freeze_split(imports[IMPORT_FEATURES], imports[IMPORT_TARGET], seed=seed)


def import_recipe(model: type = MLPClassifier, **changes: Any) -> Pipeline:
    """Return the course recipe, unfitted: a scaler, then a small neural network.

    ``model`` is the network's class, and ``changes`` replace its settings.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.import_recipe(alpha=0.1)[-1].alpha
    0.1
    """
    settings = {
        "hidden_layer_sizes": (24, 12),
        "activation": "relu",
        "solver": "adam",
        "alpha": 0.002,
        "batch_size": 32,
        "learning_rate_init": 0.002,
        "max_iter": 350,
        "early_stopping": True,
        "validation_fraction": 0.18,
        "n_iter_no_change": 18,
    }
    return make_pipeline(StandardScaler(), model(**settings | changes))

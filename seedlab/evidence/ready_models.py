"""The recipes that an audit offers by name."""

from typing import Any

from seedlab.runs.wording import suggest

_NETWORK = {
    "hidden_layer_sizes": [64],
    "learning_rate_init": 0.01,
    "batch_size": 64,
    "early_stopping": True,
    "validation_fraction": 0.2,
    "n_iter_no_change": 15,
}
_BOOSTING = {"max_features": 0.5, "min_samples_leaf": 10, "learning_rate": 0.05}
# Per ready model: the estimator and its settings for classification, then for regression.
READY: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "forest": [
        ("RandomForestClassifier", {"n_estimators": 60, "min_samples_leaf": 2}),
        ("RandomForestRegressor", {"n_estimators": 60, "min_samples_leaf": 3, "max_features": 0.5}),
    ],
    "network": [("Network", _NETWORK), ("MLPRegressor", _NETWORK)],
    "boosting": [
        ("HistGradientBoostingClassifier", _BOOSTING),
        ("HistGradientBoostingRegressor", _BOOSTING),
    ],
    "linear": [("LogisticRegression", {"max_iter": 1000}), ("Ridge", {})],
}
_ROWS_PER_TREE = 10_000  # keeps a forest's time in step with a large table
# A tree keeps a number per class in each node: about 5 bytes for each of its rows and classes.
_ROWS_TIMES_CLASSES_PER_FOREST = 80_000_000
_FEWEST_TREES = 10


def ready_recipe(model: str, n_classes: int, n_training_rows: float) -> dict[str, Any]:
    """``n_classes`` is 0 for regression."""
    if model not in READY:
        raise ValueError(f"There is no ready model {model!r}; {suggest(model, READY)}")
    estimator, settings = READY[model][0 if n_classes else 1]
    if model == "forest":
        settings = _within_limits(settings, max(n_classes, 1), n_training_rows)
    return {"model": estimator, "settings": settings}


def _within_limits(forest: dict[str, Any], n_classes: int, n_rows: float) -> dict[str, Any]:
    rows_in_all_trees = _ROWS_TIMES_CLASSES_PER_FOREST // n_classes
    most_rows = rows_in_all_trees // _FEWEST_TREES
    if n_rows > min(2 * _ROWS_PER_TREE, most_rows):
        n_rows = min(_ROWS_PER_TREE, most_rows)
        forest = forest | {"max_samples": n_rows}
    return forest | {"n_estimators": min(forest["n_estimators"], int(rows_in_all_trees / n_rows))}

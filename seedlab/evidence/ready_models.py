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


def ready_recipe(model: str, classify: bool, n_training_rows: float) -> dict[str, Any]:
    if model not in READY:
        raise ValueError(f"There is no ready model {model!r}; {suggest(model, READY)}")
    estimator, settings = READY[model][0 if classify else 1]
    if model == "forest" and n_training_rows > 2 * _ROWS_PER_TREE:
        settings = settings | {"max_samples": _ROWS_PER_TREE}
    return {"model": estimator, "settings": settings}

"""The only models that a capsule can name. Nothing else is ever imported or run."""

from typing import Any

from sklearn.base import is_classifier
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from seedlab.network.estimator import Network
from seedlab.runs.wording import suggest

MODELS = {
    model.__name__: model
    for model in (
        Network,
        MLPClassifier,
        MLPRegressor,
        RandomForestClassifier,
        RandomForestRegressor,
        HistGradientBoostingClassifier,
        HistGradientBoostingRegressor,
        LogisticRegression,
        Ridge,
    )
}
_NOT_FOR_CAPSULES = {"random_state", "n_jobs", "verbose", "warm_start"}
_MOST_CATEGORIES = 50  # rarer ones share a column, so free text cannot flood the memory


def classifies(name: str) -> bool:
    return is_classifier(MODELS[name]())


def setting_faults(name: str, settings: dict[str, Any]) -> dict[str, str]:
    faults, known = {}, sorted(set(MODELS[name]().get_params()) - _NOT_FOR_CAPSULES)
    for key, value in settings.items():
        if key not in known:
            faults[key] = f"is no setting that a capsule can give {name}; {suggest(key, known)}"
            continue
        try:
            MODELS[name](**{key: value})._validate_params()
        except ValueError as error:
            faults[key] = str(error)
    return faults


def pipeline(
    name: str, settings: dict[str, Any], numbers: list[str], categories: list[str]
) -> Pipeline:
    """Fill, scale and encode inside the pipeline, so that only training rows inform them."""
    fill = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    encode = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=_MOST_CATEGORIES, sparse_output=False
    )
    steps = [
        ("numbers", make_pipeline(fill, StandardScaler()), numbers),
        ("categories", encode, categories),
    ]
    weights = settings.get("class_weight")
    if isinstance(weights, dict):  # JSON's keys are always text
        weights = {int(k) if k.lstrip("-").isdigit() else k: v for k, v in weights.items()}
        settings = settings | {"class_weight": weights}
    model = MODELS[name](**settings)
    if name == "MLPRegressor":  # a network cannot reach targets in the thousands from tiny weights
        model = TransformedTargetRegressor(model, transformer=StandardScaler())
    return Pipeline([("prepare", ColumnTransformer([s for s in steps if s[2]])), ("model", model)])

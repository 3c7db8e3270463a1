"""Made-up inputs of any size, for the benchmarks."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import seedlab


def questions(n_lines: int, n_models: int = 2) -> pd.DataFrame:
    """Per model, a line for each question, in no order. A passage has about five questions."""
    rng, tables = np.random.default_rng(0), []
    passage = rng.integers(n_lines // 5, size=n_lines)
    for model in range(n_models):
        right = rng.random(n_lines) < 0.5 + rng.normal(0, 0.1, n_lines // 5)[passage] + model / 100
        table = pd.DataFrame({"question_id": range(n_lines), "cluster_id": passage})
        table = table.assign(model=f"model {model}", score=right.astype(int))
        tables.append(table.sample(frac=1, random_state=model))
    return pd.concat(tables, ignore_index=True)


def results(n_methods: int, n_datasets: int, n_seeds: int = 10) -> pd.DataFrame:
    """A line per run. Some methods are really better than others."""
    rng, names = np.random.default_rng(0), ["method", "dataset", "seed"]
    levels = [[f"m{k}" for k in range(n_methods)], [f"d{k}" for k in range(n_datasets)]]
    table = pd.MultiIndex.from_product([*levels, range(n_seeds)], names=names).to_frame(index=False)
    skill = rng.normal(0, 0.02, (n_methods, 1, 1)) + rng.normal(0, 0.01, (n_methods, n_datasets, 1))
    scores = 0.8 + skill + rng.normal(0, 0.01, (n_methods, n_datasets, n_seeds))
    return table.assign(accuracy=scores.ravel())


def many_classes(n_rows: int, n_classes: int) -> pd.DataFrame:
    rng, labels = np.random.default_rng(0), np.arange(n_rows) % n_classes
    features = rng.normal(size=(n_classes, 8))[labels] + rng.normal(0, 0.5, (n_rows, 8))
    return pd.DataFrame(features).add_prefix("x").assign(kind=[f"class {k}" for k in labels])


def write_files(name: str) -> None:
    folder, rng = Path(name), np.random.default_rng(0)
    for n in (1000, 100_000):
        suppliers = [f"supplier {k}" for k in rng.integers(min(n // 2, 5000), size=n)]
        table = seedlab.draw_imports(n, seed=1).assign(supplier=suppliers)
        table.to_csv(folder / f"table-{n}.csv", index=False)
        scores = {"recipe": ["old", "new"] * (n // 2), "seed": range(n), "accuracy": rng.random(n)}
        pd.DataFrame(scores).to_csv(folder / f"scores-{n}.csv", index=False)
    for n in (1000, 100_000, 1_000_000):
        for model, (_, own) in enumerate(questions(n).groupby("model")):
            own.to_csv(folder / f"questions-{n}-{model}.csv", index=False)
            own.to_json(folder / f"questions-{n}-{model}.jsonl", orient="records", lines=True)
    for n in (5, 50):
        results(n, n).to_csv(folder / f"results-{n}.csv", index=False)
    many_classes(10_000, 1000).to_csv(folder / "classes.csv", index=False)


if __name__ == "__main__":
    write_files(sys.argv[1])

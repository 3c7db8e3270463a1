"""Fine-tune a small transformer to sort bank customers' questions. Lesson 19 shows this file."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import seedlab

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SOURCES = ("head", "order", "dropout", "examples")
SWEEPS: dict[str, tuple[int, dict]] = {  # how many seeds, and what differs from the base recipe
    "base": (20, {}),
    "higher-rate": (20, {"rate": 5e-4}),
    **{f"only-{source}": (12, {"vary": [source]}) for source in SOURCES},
    "three-epochs": (20, {"epochs": 3}),
}


def read_questions(path: Path) -> pd.DataFrame:
    """The questions about transfers, with their ten intents numbered in alphabetical order."""
    table = pd.read_csv(path)
    table = table[table["category"].str.contains("transfer")]
    return table.assign(intent=pd.factorize(table["category"], sort=True)[0])


def train(
    pool: pd.DataFrame,
    test: pd.DataFrame,
    seed: int,
    rate: float = 3e-4,
    epochs: int = 4,
    vary: Collection[str] = ("head", "order", "dropout"),
) -> np.ndarray:
    # Each source of chance has a stream of its own. Those that we hold still use seed 0.
    seeds = {name: 10 * (seed if name in vary else 0) + k for k, name in enumerate(SOURCES)}
    examples = pool.groupby("intent").sample(16, random_state=seeds["examples"])
    shuffler = np.random.default_rng(seeds["order"])

    torch.manual_seed(seeds["head"])
    model = AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=10).to(DEVICE)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    optimiser = torch.optim.AdamW(model.parameters(), lr=rate, fused=True)

    def intent_scores(rows: pd.DataFrame) -> torch.Tensor:
        tokens = tokenizer(
            list(rows["text"]), padding=True, truncation=True, max_length=32, return_tensors="pt"
        )
        return model(**tokens.to(DEVICE)).logits

    torch.manual_seed(seeds["dropout"])
    model.train()
    for _ in range(epochs):
        for positions in shuffler.permutation(len(examples)).reshape(-1, 16):
            batch = examples.iloc[positions]
            intents = torch.tensor(batch["intent"].to_list(), device=DEVICE)
            loss = torch.nn.functional.cross_entropy(intent_scores(batch), intents)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    model.eval()
    with torch.no_grad():
        scores = [intent_scores(test[start : start + 16]) for start in range(0, len(test), 16)]
    return torch.cat(scores).softmax(dim=1).cpu().numpy()


def record(data: Path, stores: Path) -> dict[str, seedlab.Runs]:
    pool = read_questions(data / "banking77" / "train.csv")
    test = read_questions(data / "banking77" / "test.csv")
    recorded = {}
    for name, (n_seeds, changes) in SWEEPS.items():
        recorded[name] = seedlab.sweep_function(
            partial(train, pool, test, **changes),
            seeds=range(1, n_seeds + 1),
            y=test["intent"],
            metrics=["accuracy", "log_loss"],
            store=stores / name,
        )
    return recorded

"""Write the generated tables in data/ again: python -m tools.building.make_data"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import make_moons

import seedlab
from tools.building import lottery

TABLE = Path(__file__).parents[2] / "data" / "data_import_batches.csv"


def teaching_table() -> str:
    return seedlab.draw_imports(1200, seed=20260722).to_csv(index=False, lineterminator="\n")


def two_moons() -> str:
    X, y = make_moons(240, noise=0.2, random_state=20260721)
    table = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "moon": y}).round(6)
    table.insert(0, "point", [f"POINT-{number:03d}" for number in range(1, 241)])
    return table.to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    TABLE.write_bytes(teaching_table().encode())
    TABLE.with_name("two_moons.csv").write_bytes(two_moons().encode())
    lottery.TABLE.write_bytes(lottery.run_lottery().encode())

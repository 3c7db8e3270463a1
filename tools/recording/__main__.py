"""Record the runs of Part IV again: make record DATA=folder [ONLY=answers]

Each run is kept in recording/ as it ends, so the same command carries on after an interruption.
"""

import argparse
import shutil
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
RECORDED, STORES = ROOT / "data" / "recorded", ROOT / "recording"
PARTS = {  # each one's script, and the files that it reads
    "fine-tuning": ("fine_tuning", ["banking77/train.csv", "banking77/test.csv"]),
    "answers": ("answering", ["xquad/xquad.en.json"]),
    "tables": ("tables", ["tables/parkinsons.data"]),
}


def record(part: str, data: Path) -> None:
    script = import_module(f"tools.recording.{PARTS[part][0]}")
    results = script.record(data, STORES / part)
    if isinstance(results, dict):
        for name, runs in results.items():
            shutil.rmtree(RECORDED / part / name, ignore_errors=True)
            runs.save(RECORDED / part / name)
    else:
        undated = {"method": "gzip", "mtime": 0}  # so that the same results give the same bytes
        results.to_csv(RECORDED / f"{part}.csv.gz", index=False, compression=undated)


def main() -> None:
    parser = argparse.ArgumentParser("make record", usage="make record DATA=folder [ONLY=part]")
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"There is no part {part!r}; choose from {', '.join(PARTS)}.")
        for file in PARTS[part][1]:
            if not (arguments.data / file).is_file():
                parser.error(
                    f"DATA has no {file}. data/recorded/README.md says where to get it from."
                )
    for part in arguments.parts:
        print(f"Recording {part}")
        record(part, arguments.data)


if __name__ == "__main__":
    main()

"""Time seedlab beside what you would write instead: python -m tools.measuring.bench [PART ...]

The parts are sweeps, analyses, commands and lessons. Each measurement gets a new process, so that
starting workers is paid for and peak memory is its own. It needs Linux, to pin the cores.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tools.building.lessons import LESSONS, sources

ROOT = LESSONS.parent
# Work, seeds, cores, and how many of those seeds the baselines run. Their time is scaled up.
SWEEPS = [
    ("course network", 12, 2, 12),
    ("course network", 200, 1, 200),
    ("course network", 2000, 2, 200),
    ("course network", 1, 2, 1),
    ("digits network", 24, 2, 24),
    ("wider network", 24, 2, 24),
    ("longer table", 24, 2, 24),
    ("course MLPClassifier", 12, 2, 12),
    ("forest", 8, 2, 8),
    ("course MLPClassifier", 800, 2, 800),
    ("large forest", 24, 2, 24),
]


def run(*arguments: object, cores: int = 2, folder: Path = ROOT) -> tuple[str, float, float]:
    """Run Python in a new process. Returns its output, its seconds, and its peak megabytes."""
    allowed, start = sorted(os.sched_getaffinity(0))[:cores], perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"TQDM_DISABLE": "1", "PYTHONWARNINGS": "ignore"},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {arguments}")
    return output, perf_counter() - start, usage.ru_maxrss / 1024


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|---|" + "--:|" * (len(names) - 1))


def sweeps() -> None:
    header("Work", "Seeds", "Cores", "`sweep`", "Against the loop", "Against joblib", "Memory")
    for work, seeds, cores, sample in SWEEPS:
        times, memory = {}, 0.0
        for way, n in [("loop", sample), ("joblib", sample), ("sweep", seeds)]:
            output, _, memory = run("-m", "tools.measuring.bench_work", way, work, n, cores=cores)
            times[way] = float(output) * seeds / n
        cells = f"{work} | {seeds:,} | {cores} | {times['sweep']:.2f} s"
        ratios = " | ".join(f"{times[way] / times['sweep']:.2f}×" for way in ("loop", "joblib"))
        print(f"| {cells} | {ratios} | {memory:.0f} MB |")


def analyses() -> None:
    sizes = [(12, 360), (250, 10_000), (1000, 2500), (1000, 10_000)]
    found = [
        json.loads(run("-m", "tools.measuring.bench_work", "analyses", *size)[0]) for size in sizes
    ]
    header("Seconds, for seeds × rows", *(f"{seeds:,} × {rows:,}" for seeds, rows in sizes))
    for name in found[0]:
        print(f"| {name} | " + " | ".join(f"{times[name]:.3f}" for times in found) + " |")


def commands() -> None:
    header("Command", "Time", "Memory")
    with tempfile.TemporaryDirectory() as name:
        run("-m", "tools.measuring.bench_work", "files", name)
        table = ROOT / "data" / "data_import_batches.csv"
        audit = ["audit", "--target", "needs_manual_review", "--output"]
        lines: dict[str, list] = {
            "`--help`": ["--help"],
            "`validate`, two moons": ["validate", "seedlab:capsules/two-moons.json"],
            "`repeat`, two moons": ["repeat", "seedlab:capsules/two-moons.json", "--output", "m"],
            "`verify`, two moons": ["verify", "m"],
            "`audit`, the course table": [*audit, "course", table],
        }
        for n in (1000, 10_000, 100_000):
            scores = [f"scores-{n}.csv", "--metric", "accuracy", "--by", "recipe"]
            lines[f"`audit`, {n:,} rows"] = [*audit, f"audit-{n}", f"table-{n}.csv"]
            lines[f"`summarize`, {n:,} runs"] = ["summarize", *scores]
            lines[f"`compare`, {n:,} runs"] = ["compare", *scores]
        lines["`verify`, 100,000 rows"] = ["verify", "audit-100000"]
        for label, arguments in lines.items():
            _, seconds, memory = run("-m", "seedlab", *arguments, folder=Path(name))
            print(f"| {label} | {seconds:.2f} s | {memory:.0f} MB |")


def lessons() -> None:
    header("Lesson", "Time", "Memory")
    for source in sources():
        notebook = source.with_suffix(".ipynb").name
        quiet = ["--quiet", "--matplotlib=inline", "-c", f"%run {notebook}"]
        _, seconds, memory = run("-m", "IPython", *quiet, cores=1, folder=LESSONS)
        print(f"| {source.stem} | {seconds:.1f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sweeps, analyses, commands, lessons)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()

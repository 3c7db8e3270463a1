"""Time seedlab beside what you would write instead: python -m tools.measuring.bench [PART ...]

The parts are sweeps, saving, rivals, growth, commands and lessons. Each sweep, command and lesson
gets a new process, so that starting workers is paid for and peak memory is its own. It needs Linux,
to pin the cores.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from tools.building.lessons import LESSONS, sources

ROOT = LESSONS.parent
TRIES = 3
# Work, seeds, cores, and how many of those seeds the baselines run. Their time is scaled up.
SWEEPS = [
    ("course network", 12, 2, 12),
    ("course network", 200, 1, 200),
    ("course network", 2000, 2, 200),
    ("course network", 1, 2, 1),
    ("digits network", 24, 2, 24),
    ("wider network", 24, 2, 24),
    ("longer table", 24, 2, 24),
    ("forest", 8, 2, 8),
    ("course MLPClassifier", 400, 2, 400),
    ("large forest", 12, 2, 12),
]


def run(*arguments: object, cores: int = 2, folder: Path = ROOT) -> tuple[str, float, float]:
    """Run Python in a new process. Returns its output, its seconds, and its peak megabytes."""
    allowed, start = sorted(os.sched_getaffinity(0))[:cores], perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"TQDM_DISABLE": "1", "PYTHONWARNINGS": "ignore"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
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


def time_ways(work: str, seeds: dict[str, int], cores: int) -> tuple[dict[str, float], float]:
    """Each way's median seconds, and the last way's megabytes. They take turns, to share noise."""
    times: dict[str, list[float]] = {way: [] for way in seeds}
    for _try in range(TRIES):
        for way, n in seeds.items():
            output, _, memory = run("-m", "tools.measuring.bench_sweeps", way, work, n, cores=cores)
            times[way].append(float(output))
    return {way: median(each) for way, each in times.items()}, memory


def sweeps() -> None:
    header("Work", "Seeds", "Cores", "`sweep`", "Against the loop", "Against joblib", "Memory")
    for work, seeds, cores, sample in SWEEPS:
        times, memory = time_ways(work, {"loop": sample, "joblib": sample, "sweep": seeds}, cores)
        loop, joblib = (times[way] * seeds / sample / times["sweep"] for way in ("loop", "joblib"))
        cells = f"{work} | {seeds:,} | {cores} | {times['sweep']:.2f} s"
        print(f"| {cells} | {loop:.2f}× | {joblib:.2f}× | {memory:.0f} MB |", flush=True)


def saving() -> None:
    header("Work", "Seeds", "Without `store`", "With it")
    for seeds in (200, 2000):
        times, _ = time_ways("course network", {"sweep": seeds, "store": seeds}, cores=2)
        plain, stored = times["sweep"], times["store"]
        print(f"| course network | {seeds:,} | {plain:.2f} s | {stored / plain:.2f}× as long |")


def rivals() -> None:
    header("Job", "`seedlab`", "The fastest rival", "Against it")
    print(run("-m", "tools.measuring.bench_rivals", cores=1)[0], end="")


def growth() -> None:
    header("Call", "Input", "Time", "For ten times the input")
    print(run("-m", "tools.measuring.bench_growth", cores=1)[0], end="")


def commands() -> None:
    header("Command", "Time", "Memory")
    audit = "--target needs_manual_review --output"
    by_question = "--metric score --row question_id --group cluster_id"
    lines = {
        "`--help`": "--help",
        "`repeat`, two moons": "repeat seedlab:capsules/two-moons.json --output moons",
        "`audit`, 1,000 rows": f"audit table-1000.csv {audit} small",
        "`audit`, 100,000 rows": f"audit table-100000.csv {audit} large",
        "`verify`, that bundle": "verify large",
        "`audit`, 1,000 classes × 10,000 rows, two seeds": "audit classes.csv --target kind "
        "--seeds 2 --output classes",
    }
    for n in (1000, 100_000):
        scores = f"scores-{n}.csv --metric accuracy --by recipe"
        lines[f"`summarize`, {n:,} runs"] = f"summarize {scores}"
        lines[f"`compare`, {n:,} runs"] = f"compare {scores}"
        lines[f"`gate`, {n:,} runs"] = f"gate {scores} --margin 0.5"
    for n, kind in [(1000, "csv"), (100_000, "csv"), (10**6, "csv"), (10**6, "jsonl")]:
        files = f"questions-{n}-0.{kind} questions-{n}-1.{kind}"
        lines[f"`compare`, {n:,} questions a side, .{kind}"] = f"compare {files} {by_question}"
    for n in (5, 50):
        lines[f"`table`, {n} methods × {n} data sets"] = (
            f"table results-{n}.csv --metric accuracy --method method --dataset dataset"
        )
    with tempfile.TemporaryDirectory() as folder:
        run("-m", "tools.measuring.bench_inputs", folder)
        for label, line in lines.items():
            _, seconds, memory = run("-m", "seedlab", *line.split(), folder=Path(folder))
            print(f"| {label} | {seconds:.2f} s | {memory:.0f} MB |", flush=True)


def lessons() -> None:
    seconds, memory = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for source in sources():
            name, notebook = source.name[:2], source.with_suffix(".ipynb")
            quiet = ["--quiet", "--matplotlib=inline", "-c", f"%run {notebook}"]
            _, seconds[name], memory[name] = run(
                "-m", "IPython", *quiet, cores=1, folder=Path(folder)
            )
    slowest, largest = max(seconds, key=seconds.__getitem__), max(memory, key=memory.__getitem__)
    print(f"\nThe slowest lesson is {slowest}, at {seconds[slowest]:.0f} s.")
    print(f"The largest is {largest}, at {memory[largest]:.0f} MB.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sweeps, saving, rivals, growth, commands, lessons)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()

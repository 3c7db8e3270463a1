"""Work through a list of tasks, on more cores only when that repays starting them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import Any

import joblib
from joblib.parallel import get_active_backend
from tqdm import tqdm

from seedlab.sweeping.isolation import one_thread
from seedlab.sweeping.workers import Caller

_WORTH_PROCESSES = 6.0  # seconds of work left. Starting workers costs about two.
_SHORTEST_TRIAL = 0.25  # seconds. A first task may only be slow because it imports something.
_PATIENCE = 2.0  # seconds before a progress bar appears


def run_tasks[T](tasks: Sequence[Callable[[], T]], n_jobs: int | None) -> Iterator[T]:
    """Yield each task's result as it ends. With ``n_jobs=None``, time them and then decide."""
    tasks, n_jobs = _as_called_here(tasks), chosen_jobs(n_jobs)
    if n_jobs:
        yield from _hand_over(tasks, n_jobs)
        return
    cores = joblib.cpu_count()  # which knows a container's CPU limit
    rest: list[Iterator[T]] = []
    # Once the first task has shown that the work is long, the others should not wait for it.
    long_enough = max(_WORTH_PROCESSES / len(tasks), _SHORTEST_TRIAL)
    timer = threading.Timer(long_enough, lambda: rest.append(_hand_over(tasks[1:], cores)))
    if len(tasks) > 4 and cores > 1:
        timer.start()
    start = perf_counter()
    for done, task in enumerate(tasks, start=1):
        try:
            result = task()
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
        yield result
        spent, left = perf_counter() - start, len(tasks) - done
        is_long = spent > _SHORTEST_TRIAL and spent / done * left > _WORTH_PROCESSES
        if is_long and left > 1 and not rest:
            rest.append(_hand_over(tasks[done:], cores))
        if rest:
            yield from rest[0]
            return


def run_stacks[T](
    tasks: Sequence[Callable[[], T]], n_jobs: int | None, in_threads: bool
) -> Iterator[T]:
    """Unlike other people's code, our own is known to be safe in threads."""
    with one_thread():
        if in_threads:
            yield from _hand_over(_as_called_here(tasks), chosen_jobs(n_jobs) or -1, "threads")
        else:
            yield from run_tasks(tasks, n_jobs)


def _as_called_here[T](tasks: Sequence[Callable[[], T]]) -> list[Callable[[], T]]:
    caller = Caller()
    return [partial(caller.run, task) for task in tasks]


def _hand_over[T](
    tasks: Sequence[Callable[[], T]], n_jobs: int, prefer: str | None = None
) -> Iterator[T]:
    # Unordered, so that a run which has ended can be saved while an earlier one goes on.
    workers = min(n_jobs, len(tasks))
    parallel = joblib.Parallel(workers, prefer=prefer, return_as="generator_unordered")
    return parallel(joblib.delayed(task)() for task in tasks)


def chosen_jobs(n_jobs: int | None) -> int | None:
    """The number of workers that the caller asked for, here or in joblib.parallel_config."""
    if n_jobs is not None and (not isinstance(n_jobs, int) or n_jobs == 0):
        raise ValueError(f"n_jobs is {n_jobs!r}; give a number of workers, or -1 for every core.")
    backend, configured = get_active_backend()
    return n_jobs or configured or (-1 if backend.default_n_jobs == -1 else None)  # a cluster


def progress_bar(total: int, done: int = 0) -> Any:
    return tqdm(total=total, initial=done, unit="run", delay=_PATIENCE, leave=False)

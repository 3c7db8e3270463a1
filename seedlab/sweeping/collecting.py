"""Collect a sweep's fits as they end, so that nothing that has finished is ever lost."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from seedlab.runs.runs import Runs
from seedlab.sweeping.fitting import Fit
from seedlab.sweeping.gathering import check_any_finished, warn_once
from seedlab.sweeping.scheduling import progress_bar
from seedlab.sweeping.store import Identity, Store, open_store

Key = tuple[int, int]  # a run's split and seed


@dataclass(frozen=True)
class Plan:
    wanted: list[Key]
    fit: Callable[[list[Key], list[Fit]], Iterator[list[Fit]]]  # given what is missing, and done
    as_runs: Callable[[list[Fit]], Runs]
    identity: Identity


def collect(plan: Plan, folder: str | Path | None) -> Runs:
    """Fit the wanted runs that the folder lacks, and return them all."""
    with nullcontext() if folder is None else open_store(Path(folder), plan.identity) as store:
        done = {fit.key: fit for fit in store.fits()} if store else {}
        try:
            _fit_the_rest(plan, done, store)
        except BaseException as error:
            _say_where_the_runs_are(error, plan, _in_order(done, plan.wanted), store)
            raise
        if store:
            store.merge(lambda: plan.as_runs(_in_order(done, plan.wanted)))
    fits = [done[key] for key in plan.wanted]
    warn_once(fits)
    return check_any_finished(plan.as_runs(fits))


def _fit_the_rest(plan: Plan, done: dict[Key, Fit], store: Store | None) -> None:
    missing = [key for key in plan.wanted if key not in done]
    metrics_work = False
    with progress_bar(len(plan.wanted), len(plan.wanted) - len(missing)) as bar:
        for batch in plan.fit(missing, list(done.values())) if missing else []:
            done |= {fit.key: fit for fit in batch}
            if store:
                store.add(plan.as_runs(batch))
            elif not metrics_work:  # a metric that cannot work should say so after one fit
                metrics_work = bool(plan.as_runs(batch[:1]).ok.any())
            bar.update(len(batch))


def _in_order(done: dict[Key, Fit], wanted: list[Key]) -> list[Fit]:
    """Workers end in any order. Stored runs that this call did not ask for keep their places."""
    asked_for, in_turn = set(wanted), (key for key in wanted if key in done)
    return [done[next(in_turn) if key in asked_for else key] for key in done]


def _say_where_the_runs_are(
    error: BaseException, plan: Plan, fits: list[Fit], store: Store | None
) -> None:
    if all(fit.error for fit in fits):
        return
    if store:
        error.add_note(f"The finished runs are in {store.folder}. The same call carries on.")
        return
    with suppress(Exception):  # the first error is the one to report
        runs = plan.as_runs(fits)
        folder = tempfile.mkdtemp(prefix="seedlab-runs-")
        with open_store(Path(folder), plan.identity) as rescue:
            rescue.add(runs)
        error.add_note(
            f"The {len(fits)} runs so far are saved. Open them with seedlab.load_runs({folder!r}), "
            f"or add store={folder!r} to the same call to carry on."
        )

"""Run other people's training code so that only the seed decides what it does."""

import random
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

# Global generators, warning filters and some solvers are shared by all threads of a process.
_ONE_AT_A_TIME = threading.RLock()
_thread_pools = cache(ThreadpoolController)

Caught = tuple[type[Warning], str]  # a warning that a run raised


def one_thread() -> Any:
    """Sums come out the same only if they are added in the same order, so use one thread."""
    return _thread_pools().limit(limits=1)


@contextmanager
def isolated(seed: int, *, single_thread: bool = True) -> Iterator[set[Caught]]:
    """Seed the global generators, and restore them afterwards. Yields the warnings raised."""
    caught: set[Caught] = set()

    def collect(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
        if "interrupted by user" in str(message):  # MLPClassifier has swallowed a Ctrl-C
            raise KeyboardInterrupt
        caught.add((category, str(message)))

    with _ONE_AT_A_TIME, warnings.catch_warnings(), _interruptible(), ExitStack() as limits:
        if single_thread:
            limits.enter_context(one_thread())
            limits.enter_context(joblib.parallel_config(backend="sequential"))
        warnings.simplefilter("always")
        warnings.showwarning = collect
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        try:
            yield caught
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def _interruptible() -> Iterator[None]:
    """Raise Ctrl-C again if the code inside caught it and carried on, half trained."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = []

    def remember(*_: Any) -> None:
        pressed.append(True)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, remember)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt

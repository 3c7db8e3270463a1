"""Run other people's training code so that only the seed decides what it does."""

import random
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

# Global generators, warning filters and some solvers are shared by all threads of a process.
_ONE_AT_A_TIME = threading.RLock()

Caught = tuple[type[Warning], str]  # a warning that a run raised


def one_thread() -> Any:
    """Sums come out the same only if they are added in the same order, so use one thread."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(1)
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding the pools is slow, so look again only when a new import may have brought one."""
    return ThreadpoolController()


def torch_if_loaded() -> Any:
    return sys.modules.get("torch")


def global_generators() -> tuple:
    """Where the global generators stand, to see whether some code drew from them."""
    _, keys, *rest = np.random.get_state()  # noqa: NPY002
    torch = torch_if_loaded()
    in_torch = torch and torch.get_rng_state().numpy().tobytes()
    return random.getstate(), np.asarray(keys).tobytes(), rest, in_torch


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
        torch = torch_if_loaded()
        if torch:
            gpus = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
            limits.enter_context(torch.random.fork_rng(gpus))
            torch.manual_seed(seed)
        warnings.simplefilter("always")
        # Python hides this one too. It comes with every DataLoader that a worker starts.
        warnings.filterwarnings("ignore", ".* use of fork", DeprecationWarning)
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

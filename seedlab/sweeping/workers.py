"""Make a worker behave as the calling process would, and end when that process does."""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import sklearn

from seedlab.sweeping.isolation import torch_if_loaded


def _torch_settings() -> dict[str, Any] | None:
    torch = torch_if_loaded()
    if not torch:
        return None
    return {
        "deterministic": torch.are_deterministic_algorithms_enabled(),
        "warn_only": torch.is_deterministic_algorithms_warn_only_enabled(),
        "dtype": torch.get_default_dtype(),
        "precision": torch.get_float32_matmul_precision(),
        "cudnn": (torch.backends.cudnn.benchmark, torch.backends.cudnn.deterministic),
    }


def _set_torch(settings: dict[str, Any]) -> None:
    torch = torch_if_loaded()  # receiving its dtype has imported it
    if _torch_settings() != settings:
        torch.use_deterministic_algorithms(
            settings["deterministic"], warn_only=settings["warn_only"]
        )
        torch.set_default_dtype(settings["dtype"])
        torch.set_float32_matmul_precision(settings["precision"])
        torch.backends.cudnn.benchmark, torch.backends.cudnn.deterministic = settings["cudnn"]


@dataclass(frozen=True)
class Caller:
    """The global settings where a sweep was called. A new thread or process starts without them."""

    process: int = field(default_factory=os.getpid)
    scikit_learn: dict[str, Any] = field(default_factory=sklearn.get_config)
    numpy: Any = field(default_factory=np.geterr)
    torch: dict[str, Any] | None = field(default_factory=_torch_settings)

    def run[T](self, task: Callable[[], T]) -> T:
        if os.getppid() == self.process:
            _settle_in(self.process)
        if self.torch:
            _set_torch(self.torch)
        with sklearn.config_context(**self.scikit_learn), np.errstate(**self.numpy):
            return task()


@cache
def _settle_in(parent: int) -> None:
    gc.freeze()  # without psutil, joblib searches the libraries for garbage every second
    # joblib's own way of starting processes cannot start a DataLoader's workers. Only forked ones
    # find a class from the caller's script, and forking is safe only on Linux.
    multiprocessing.set_start_method("fork" if sys.platform == "linux" else "spawn", force=True)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)

"""Run a notebook's cells in a new Python, whatever they try to do."""

import logging
import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute, LimitOutput

from tools.grading.sandbox import Sandbox

# The rest of the environment may hold tokens, and says where the submissions are.
_INHERITED = ("PATH", "HOME", "LANG")
_ON_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}
_KERNEL = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]


def execute(
    cells: list[NotebookNode], timeout: int, sandbox: Sandbox | None
) -> tuple[str, set[str]]:
    """Fill in the cells' outputs. Returns a status, and the ids of those that came to an end."""
    notebook, status = v4.new_notebook(), "graded"
    notebook.cells = cells
    runner = _Runner(
        # Importing the libraries is slow on a busy machine, and no fault of the student's.
        timeout_func=lambda cell: max(timeout, 120) if cell.id == "given-setup" else timeout,
        shutdown_kernel="immediate",
        log=logging.Logger("kernel", logging.CRITICAL),  # the status says it better
    )
    runner.finished, runner.timed_out = set(), []
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as shared,
        sandbox.watching(Path(shared)) if sandbox else nullcontext(),
    ):
        runner.manager = _manager(Path(shared), sandbox)
        try:
            runner.preprocess(notebook, {"metadata": {"path": empty}})
        except DeadKernelError:
            status = f"Python stopped in {runner.current}; later tests did not run"
        except CellTimeoutError:  # it would not even be interrupted
            status = f"timed out in {runner.current}; later tests did not run"
    if runner.timed_out and status == "graded":
        status = f"timed out in {', '.join(runner.timed_out)}; the rest was graded"
    LimitOutput(max_lines=200).preprocess(notebook, {})
    return status, runner.finished


def _manager(shared: Path, sandbox: Sandbox | None) -> AsyncKernelManager:
    """No network or signal reaches into a sandbox, so talk through sockets in a shared folder."""
    argv = [*(sandbox.command(shared) if sandbox else []), *_KERNEL]

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=argv, language="python", interrupt_mode="message")

    return Manager(
        transport="ipc",
        ip=str(shared / "socket"),
        connection_file=str(shared / "kernel.json"),
        log=logging.Logger("manager", logging.CRITICAL),
    )


class _Runner(Execute):
    manager: AsyncKernelManager
    finished: set[str]
    timed_out: list[str]
    current = ""

    def create_kernel_manager(self) -> AsyncKernelManager:
        return self.manager

    def setup_kernel(self, **options: Any) -> Any:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        env |= _ON_ONE_CORE | {"TQDM_DISABLE": "1"}
        quiet = subprocess.DEVNULL
        return super().setup_kernel(env=env, stdout=quiet, stderr=quiet, **options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        self.current = cell.id
        outcome = super().preprocess_cell(cell, resources, index)
        if any(output.get("ename") == "CellTimeoutError" for output in cell.get("outputs", [])):
            self.timed_out.append(cell.id)
        self.finished.add(cell.id)
        return outcome

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *rest: Any) -> Any:
        if len(outs) < 50 or msg["msg_type"] == "error":  # a loop that prints would fill memory
            return super().output(outs, msg, *rest)

"""Shut a student's code in with bubblewrap: no network, no files of yours, and limited memory."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import seedlab_data

import seedlab

COURSE = Path(__file__).resolve().parents[2]
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"]
_SCRATCH_BYTES = 256 * 2**20  # for each folder that the code may write in
_MOST_PROCESSES = 32
_NO_ISOLATION = """Students' code cannot be isolated here, so nothing was run. {cause}
On Linux or WSL, install bubblewrap (sudo apt install bubblewrap). On macOS, grade in a Linux
virtual machine. To go on without isolation, which gives the code your files and your network,
add ISOLATION=none to the command."""


@dataclass(frozen=True)
class Sandbox:
    submissions: Path
    memory_mb: int = 2000

    def command(self, shared: Path) -> list[str]:
        """What goes before a command to shut it in. Both sides can write in ``shared``."""
        words = ["bwrap", "--unshare-all", "--cap-drop", "ALL", "--die-with-parent"]
        words += ["--new-session", "--proc", "/proc", "--dev", "/dev"]
        for folder in ("/dev/shm", "/tmp", "/scratch"):
            words += ["--size", str(_SCRATCH_BYTES), "--tmpfs", folder]
        words += self._mounts()
        words += ["--bind", str(shared), str(shared), "--chdir", "/scratch"]
        words += ["--remount-ro", "/dev", "--remount-ro", "/", "--setenv", "HOME", "/tmp"]
        words += ["--unsetenv", "JPY_PARENT_PID"]  # a kernel quits if it cannot see that process
        return [*words, "prlimit", f"--as={self.memory_mb * 2**20}", f"--fsize={_SCRATCH_BYTES}"]

    def _mounts(self) -> list[str]:
        """Python and the system can be read. Your folders are covered, even inside those."""
        python = [sys.base_prefix, sys.prefix, *seedlab.__path__, *seedlab_data.__path__]
        shown = {Path(path): ["--ro-bind-try", path, path] for path in [*_SYSTEM, *python]}
        covered = {
            path: ["--size", "4096", "--tmpfs", str(path)]
            for path in (Path.home().resolve(), COURSE, Path.cwd(), self.submissions.resolve())
            if any(path.is_relative_to(folder) for folder in shown)
        }
        mounts = shown | covered
        return [word for path in sorted(mounts) for word in mounts[path]]  # outer folders first

    def check(self, shared: Path) -> None:
        """Stop before any student's code runs, unless Python starts inside."""
        trial = [*self.command(shared), sys.executable, "-c", "import ipykernel, seedlab"]
        try:
            subprocess.run(trial, check=True, capture_output=True, text=True)
        except FileNotFoundError:
            raise ValueError(_NO_ISOLATION.format(cause="bubblewrap is not installed.")) from None
        except subprocess.CalledProcessError as error:
            cause = f"The trial ended with: {error.stderr.strip()[-300:]}"
            raise ValueError(_NO_ISOLATION.format(cause=cause)) from None

    @contextmanager
    def watching(self, shared: Path) -> Iterator[None]:
        """The system limits each process alone, so stop a family that outgrows the limit."""
        done = threading.Event()

        def watch() -> None:
            while not done.wait(0.2):
                with suppress(psutil.Error):
                    for sandbox in psutil.Process().children():
                        if str(shared) in sandbox.cmdline() and self._is_too_large(sandbox):
                            sandbox.kill()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _is_too_large(self, sandbox: psutil.Process) -> bool:
        family = sandbox.children(recursive=True)
        if len(family) > _MOST_PROCESSES:
            return True
        return sum(each.memory_info().rss for each in family) > self.memory_mb * 2**20

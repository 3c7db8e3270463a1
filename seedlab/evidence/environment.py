"""The software and the code that a result came from."""

import hashlib
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

_LIBRARIES = ("seedlab", "numpy", "scipy", "scikit-learn", "pandas")
_FRAMEWORKS = ("torch", "tensorflow", "keras", "jax", "xgboost", "lightgbm", "transformers")


def software() -> dict[str, str]:
    in_use = {
        name: str(sys.modules[name].__version__) for name in _FRAMEWORKS if name in sys.modules
    }
    system = {"python": platform.python_version(), "system": f"{sys.platform} {platform.machine()}"}
    return system | {name: version(name) for name in _LIBRARIES} | in_use


def code_versions() -> dict[str, str]:
    """All that must stay the same while an experiment runs, as it now stands on disk."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].glob("*/*.py")):
        digest.update(source.read_bytes())
    versions = {name: version(name) for name in _LIBRARIES}
    return versions | {"python": platform.python_version(), "seedlab's code": digest.hexdigest()}


def environment() -> dict[str, Any]:
    """Versions, and the working directory's Git commit if it has one. No paths or user names."""
    commit = _git("rev-parse", "HEAD")
    # An untracked script is as much a part of the experiment as an edited one.
    changes = _git("status", "--porcelain", "--untracked-files=no")
    new_code = _git("ls-files", "--others", "--exclude-standard", ":/*.py", ":/*.ipynb")
    return software() | {
        "commit": commit or None,
        "dirty": bool(changes or new_code) if commit else None,
    }


def _git(*arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):  # no Git, or no repository
        return ""
    return done.stdout.strip()

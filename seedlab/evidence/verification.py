"""Check that a bundle is whole and follows from its own predictions."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from seedlab.evidence.bundles import FORMAT_VERSION, MANIFEST, Bundle, file_names, read_bundle
from seedlab.evidence.consistency import run_problems, stated_problems
from seedlab.evidence.findings import largest_gap
from seedlab.evidence.storage import WORK, files_in, sha256
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, flatten, listing

_SIGNS_OF_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    OSError,
    RuntimeError,
)
CANNOT_PROVE = (
    "This cannot prove that the predictions came from the declared recipe and data, that no other "
    "seeds were tried first, or that the claims follow. A forger who rewrites every file "
    "consistently would pass; running the capsule yourself would catch that."
)


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """Whether a check passed (``ok``), and its ``problems`` if it did not."""

    problems: list[str]
    success: str

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    @property
    def sentence(self) -> str:
        return self.success if self.ok else "\n- ".join(["Not verified.", *self.problems])


def verify(folder: str | Path) -> Verification:
    """Check a bundle's hashes, and recompute its scores, summary and criterion. Trains nothing."""
    success = (
        "Verified: the files match the manifest, exactly the declared seeds are there, every score "
        f"follows from the stored predictions, and the two trials agree.\n{CANNOT_PROVE}"
    )
    return Verification(_open(Path(folder))[1], success)


def load_bundle(folder: str | Path) -> Runs:
    """Return the runs of a bundle's first trial, with their predictions. It must verify."""
    return verified(folder).runs


def compare_bundles(
    original: str | Path, rerun: str | Path, *, tolerance: float = 1e-6
) -> Verification:
    """Check that a rerun matches: no score or prediction may differ by more than ``tolerance``."""
    if not tolerance >= 0:
        raise ValueError(f"tolerance is {tolerance}; give the largest difference that you accept.")
    if Path(original).resolve() == Path(rerun).resolve():
        raise ValueError("That compares a bundle with itself; give the folder of a rerun.")
    first, problems = _open(Path(original))
    second, more = _open(Path(rerun))
    problems = [f"{Path(original).name}: {problem}" for problem in problems]
    problems += [f"{Path(rerun).name}: {problem}" for problem in more]
    if problems or not (first and second):
        return Verification(problems, "")
    ours, theirs = (
        flatten(bundle.capsule.model_dump(include={"data", "split", "recipe", "seeds", "metrics"}))
        for bundle in (first, second)
    )
    differing = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
    differing = [key for key in differing if key != "data.file"]
    if differing:
        return Verification([f"These are different experiments: see {listing(differing)}."], "")
    gap = largest_gap(first.runs, second.runs)
    if gap > tolerance:
        problems = [f"The rerun differs by up to {gap:.3g}, more than the tolerance {tolerance:g}."]
    return Verification(problems, f"The rerun matches the original within {tolerance:g}.")


def verified(folder: str | Path) -> Bundle:
    bundle, problems = _open(Path(folder))
    if problems or bundle is None:
        raise ValueError(f"{folder} does not verify: {problems[0]}")
    return bundle


def _open(folder: Path) -> tuple[Bundle | None, list[str]]:
    if not folder.is_dir():
        raise ValueError(f"There is no folder {str(folder)!r}; give the one that repeat wrote.")
    try:
        problems = _file_problems(folder)
        if problems:
            return None, problems
        bundle = read_bundle(folder)
        for name in sorted(file_names(bundle.capsule) ^ (files_in(folder) - {MANIFEST})):
            problems.append(f"{name} is {'extra' if (folder / name).exists() else 'missing'}.")
        problems = problems or list(run_problems(bundle))
        return bundle, problems or list(stated_problems(folder, bundle))
    except FileNotFoundError as error:
        return None, [f"The bundle cannot be read: {Path(error.filename).name} is missing"]
    except _SIGNS_OF_DAMAGE as error:
        return None, [f"The bundle cannot be read: {error}"]


def _file_problems(folder: Path) -> list[str]:
    present = files_in(folder)
    odd = sorted(n for n in present if (folder / n).is_symlink() or not (folder / n).is_file())
    if odd:
        return [f"{name} is a link or a device, not a plain file." for name in odd]
    if any(name.startswith(f"{WORK}/") for name in present):
        return ["The bundle is unfinished; run the same command again to complete it."]
    if MANIFEST not in present or (folder / MANIFEST).stat().st_size > 1_000_000:
        return [f"{MANIFEST} is missing, or far too large."]
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format_version"] not in range(1, FORMAT_VERSION + 1):
        return [f"The bundle has format version {manifest['format_version']}; upgrade seedlab."]
    listed = manifest["files"]
    outside = [name for name in listed if re.search(r"^/|\\|:|(^|/)\.\.(/|$)", name)]
    if outside:
        return [f"The manifest names {name!r}, which is outside the bundle." for name in outside]
    problems = [f"{name} is missing." for name in sorted(set(listed) - present)]
    problems += [f"{name} is extra." for name in sorted(present - set(listed) - {MANIFEST})]
    for name in sorted(present & set(listed)):
        if sha256(folder / name) != listed[name]:
            problems.append(f"{name} has changed.")
    return problems

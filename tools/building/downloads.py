"""What a reader can take from the site: the wheel, the learner's archive and single lessons."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import nbformat

from tools.building import learners
from tools.building.learners import ROOT
from tools.building.lessons import sources

COURSE = "one-run-is-not-a-result"
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WHEEL = f"seedlab-{_PROJECT['version']}-py3-none-any.whl"
_IN_THE_WHEEL = ["seedlab", "data", "lessons/checks", "pyproject.toml", "README.md", "LICENSE.md"]


def write_downloads(html: Path, site: str) -> None:
    folder = html / "downloads"
    shutil.rmtree(folder, ignore_errors=True)  # it may hold an earlier version's wheel
    folder.mkdir()
    build_wheel(folder)
    with zipfile.ZipFile(folder / f"{COURSE}.zip", "w") as archive:
        for name, content in archive_files(folder / WHEEL, site).items():
            entry = zipfile.ZipInfo(f"{COURSE}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    for source in sources():  # where the theme's download button looks
        notebook = learners.standalone(source, site, WHEEL)
        nbformat.write(notebook, html / "_sources" / "lessons" / f"{source.stem}.ipynb")


def build_wheel(folder: Path) -> None:
    """From a copy, because setuptools would reuse whatever an earlier build left behind."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in _IN_THE_WHEEL:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, Path(scratch, name))
            else:
                shutil.copy(ROOT / name, scratch)
        options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--wheel-dir"]
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", *options, folder, scratch], check=True
        )


def archive_files(wheel: Path, site: str) -> dict[str, bytes]:
    page = ROOT / "book" / "install.md"
    readme = learners.relink(page.read_text(encoding="utf-8"), page.parent, learners.on_site(site))
    files = {
        "README.md": readme.encode(),
        "requirements.txt": f"-c pins.txt\n./{WHEEL}\njupyterlab\n".encode(),
        "pins.txt": (ROOT / "requirements.txt").read_bytes(),
        WHEEL: wheel.read_bytes(),
    }
    data = [path for path in (ROOT / "data").rglob("*") if path.is_file()]
    for path in [ROOT / "runtime.txt", ROOT / "LICENSE.md", *sorted(data)]:
        if path.suffix not in (".py", ".pyc"):
            files[path.relative_to(ROOT).as_posix()] = path.read_bytes()
    for name in ["fine_tuning", "answering", "tables"]:  # the scripts that Part IV shows
        files[f"recording/{name}.py"] = (ROOT / "tools" / "recording" / f"{name}.py").read_bytes()
    return files | learners.folder_of_lessons(site)

"""Take things from the built site, and install them in new environments by the site's words alone.

`make test-site` builds the book and runs these. LESSONS="01 04 17" names the lessons to try.
BINDER_PYTHON and COLAB_PYTHON are the paths of the older Pythons that those two services run.
"""

import os
import shutil
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import urlopen

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers import ROOT, serving
from tools.building import downloads, learners, lessons

pytestmark = pytest.mark.site
PREFIXES = tuple(os.environ.get("LESSONS", "04 20").split())
TRIED = [source for source in lessons.sources() if source.name.startswith(PREFIXES)]
# From github.com/googlecolab/backend-info at commit 003ff57.
COLAB_VERSION = "3.13"
COLAB = "numpy==2.1.3 pandas==2.2.3 scipy==1.16.3 scikit-learn==1.6.1 matplotlib==3.10.0".split()  # noqa: SIM905
COLAB += ["ipython==7.34.0", "ipykernel==6.17.1", "jupyter_client==7.4.9"]


@pytest.fixture
def site():
    with serving(ROOT / "_build" / "html") as address:
        yield address


def shell(command, folder, environment=None):
    """As in a new terminal, which knows nothing of the course's own environment."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    first = environment / "bin" if environment else os.path.join(sys.base_prefix, "bin")
    own["PIP_COMPILE"] = "no"  # which halves the time to install
    own["PATH"] = f"{first}{os.pathsep}{own['PATH']}"
    subprocess.run(["bash", "-ec", command], cwd=folder, env=own, check=True)


def environment_like(service, version, folder):
    python = os.environ.get(f"{service.upper()}_PYTHON")
    if not python:
        pytest.skip(f"set {service.upper()}_PYTHON to the path of a Python {version}")
    assert subprocess.check_output([python, "--version"], text=True).startswith(f"Python {version}")
    subprocess.run([python, "-m", "venv", folder / service], check=True)
    return folder / service


def open_page(address):
    return BeautifulSoup(urlopen(address).read(), "html.parser")


def download(page_address, link_text, folder):
    link = open_page(page_address).find("a", string=link_text)["href"]
    path = folder / link.rpartition("/")[2]
    path.write_bytes(urlopen(urljoin(page_address, link)).read())
    return path


def commands(page_address, section):
    return open_page(page_address).select_one(f"#{section} pre").get_text().splitlines()


def assert_ran_to_the_end(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert cells[-1].outputs[-1].text.startswith("Not yet. Replace None")


def test_the_archive_installs_and_runs_its_lessons_and_one_downloaded_alone(site, tmp_path):
    archive = download(f"{site}book/install.html", "the course archive", tmp_path)
    shutil.unpack_archive(archive, tmp_path)
    course = archive.with_suffix("")
    *install, start = commands(f"{site}book/install.html", "the-lessons")
    shell("\n".join([*install, f"{start} --version"]), course)
    for source in TRIED:
        (empty := tmp_path / source.stem).mkdir()
        alone = download(f"{site}lessons/{source.stem}.html", "download it alone", empty)
        for notebook in [alone, course / alone.name]:
            shell(f"jupyter execute --inplace {notebook.name}", notebook.parent, course / ".venv")
            assert_ran_to_the_end(notebook)


def test_binders_python_installs_the_archive_and_prints_the_books_numbers(site, tmp_path):
    archive = download(f"{site}book/install.html", "the course archive", tmp_path)
    shutil.unpack_archive(archive, tmp_path)
    course = archive.with_suffix("")
    version = (course / "runtime.txt").read_text().strip().removeprefix("python-")
    binder = environment_like("binder", version, tmp_path)
    shell("python -m pip install --quiet -r requirements.txt nbval", course, binder)
    for source in TRIED:
        stored = shutil.copy(source.with_suffix(".ipynb"), course)
        shell(f"python -m pytest --quiet --nbval --nbval-current-env {stored}", course, binder)


def test_every_example_runs_with_only_the_wheel(site, tmp_path):
    wheel = download(f"{site}book/install.html", "its wheel", tmp_path)
    (install,) = commands(f"{site}book/install.html", "only-seedlab")
    pins, new = f"--quiet --constraint {ROOT / 'requirements.txt'}", tmp_path / "new"
    shell("python3 -m venv new", tmp_path)
    shell(f"{install} {pins}", tmp_path, new)

    def run(page):
        (folder := tmp_path / page.replace("/", "-")).mkdir()
        shell(f"python {ROOT / 'tests' / 'examples.py'} {page}", folder, new)

    for page in ["reference", "README.md", "book/your-own-runs.md", "book/command-line.md"]:
        run(page)
    run("book/example-report.md")
    shell(f"python -m pip install '{wheel}[dask]' {pins}", tmp_path, new)
    run("book/speed.md")


def test_a_lesson_installs_what_it_lacks_among_colabs_libraries(site, tmp_path):
    colab = environment_like("colab", COLAB_VERSION, tmp_path)
    shell(f"python -m pip install --quiet nbconvert {' '.join(COLAB)}", tmp_path, colab)
    for source in TRIED:
        notebook = learners.standalone(source, site.rstrip("/"), downloads.WHEEL)
        as_on_colab = "import sys; sys.modules['google.colab'] = type(sys)('colab')"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(as_on_colab))
        nbformat.write(notebook, path := tmp_path / f"{source.stem}.ipynb")
        shell(f"jupyter nbconvert --execute --inplace {path.name}", tmp_path, colab)
        assert_ran_to_the_end(path)
    # Colab must restart if a library that it has loaded is replaced.
    check = f"python -m pip install --quiet --no-index --dry-run {' '.join(COLAB)} --report report"
    shell(check, tmp_path, colab)
    assert '"install": []' in (tmp_path / "report").read_text()

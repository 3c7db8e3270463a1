"""The built book, and a real browser. Set CHROMIUM if yours is not on the PATH."""

import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from helpers import ROOT, serving

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture(scope="session")
def html(tmp_path_factory, worker_id):
    """Built once for all of pytest's workers, with a public address so that the buttons appear."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "book"
    command = ["build", ROOT, "--warningiserror", "--keep-going", "--path-output", folder]
    program = shutil.which("jupyter-book", path=os.path.dirname(sys.executable))
    addresses = {
        "COURSE_REPOSITORY": "https://github.com/OWNER/NAME",
        "COURSE_SITE": "https://x.test",
    }
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "built").exists():
            done = subprocess.run(
                [program, *command], capture_output=True, text=True, env=os.environ | addresses
            )
            assert done.returncode == 0, done.stderr
            (folder / "built").touch()
    return folder / "_build" / "html"


@pytest.fixture(scope="module")
def site(html):
    with serving(html) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium found: install it, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        # No name resolves, so an outside request is seen by the tests but never sent.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()

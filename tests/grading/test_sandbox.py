"""What a submission can reach. Every file and listener that it tries is one that the test makes."""

import socket
from pathlib import Path

import nbformat
import pytest

pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")

from awkward_class import student
from helpers import needs_bubblewrap
from tools.grading import grade, running, sandbox

TRY = """import socket
from pathlib import Path
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
print([works(Path(name).read_text) for name in {files}])
print(works(lambda: socket.create_connection(("127.0.0.1", {port}), 2).close()))
print(works(Path("mine.txt").touch))
_ = works(Path({planted!r}).touch)
"""


def run(sources, box, timeout=20):
    cells = [nbformat.v4.new_code_cell(code, id=f"c{k}") for k, code in enumerate(sources)]
    return *running.execute(cells, timeout, box), cells


@pytest.mark.parametrize("isolated", [pytest.param(True, marks=needs_bubblewrap), False])
def test_only_isolation_hides_your_files_and_your_network(tmp_path, monkeypatch, isolated):
    # They lie inside a folder that the sandbox shows, as they would in /usr/src.
    monkeypatch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, str(tmp_path)])
    home, course, download = folders = [tmp_path / name for name in ("home", "course", "download")]
    for folder in folders:
        folder.mkdir()
        (folder / "private.txt").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr(sandbox, "COURSE", course)
    files = [str(folder / "private.txt") for folder in folders]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        code = TRY.format(files=files, port=port, planted=str(tmp_path / "planted"))
        *_, (cell,) = run([code], sandbox.Sandbox(download) if isolated else None)
    reached = not isolated
    assert "".join(out.text for out in cell.outputs) == f"{[reached] * 3}\n{reached}\nTrue\n"
    assert (tmp_path / "planted").exists() == reached


@needs_bubblewrap
def test_the_real_keys_are_out_of_view_and_memory_is_capped(tmp_path):
    keys = str(Path(sandbox.COURSE, "assignments"))
    holder = "import time; kept = b'x' * 400_000_000; time.sleep(60)"
    sources = [
        f"import os, subprocess, sys; print(os.path.exists({keys!r}))",
        "kept = b'x' * 1_500_000_000",
        f"[subprocess.Popen([sys.executable, '-c', {holder!r}]) for _ in range(3)][0].wait()",
    ]
    status, finished, cells = run(sources, sandbox.Sandbox(tmp_path, memory_mb=1000))
    assert cells[0].outputs[0].text == "False\n"
    assert cells[1].outputs[0].ename == "MemoryError"
    assert status == "Python stopped in c2; later tests did not run" and finished == {"c0", "c1"}


@needs_bubblewrap
def test_a_loop_that_ignores_interruption_is_given_up_on(tmp_path):
    loop = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(1000)"
    status, finished, _ = run([loop, "1"], sandbox.Sandbox(tmp_path), timeout=1)
    assert status == "timed out in c0; later tests did not run" and not finished


@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho no namespaces >&2; exit 1"])
def test_without_isolation_nothing_runs_and_the_message_says_what_to_do(
    tmp_path, monkeypatch, program
):
    (download := tmp_path / "download").mkdir()
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    nbformat.write(student("one", {"answer-audit": code}), download / "one.ipynb")
    if program:
        (tmp_path / "bwrap").write_text(program)
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    cause = "no namespaces" if program else "not installed"
    with pytest.raises(ValueError, match=f"(?s){cause}.*apt install bubblewrap.*ISOLATION=none"):
        grade.grade(download, tmp_path / "grading", 5, sandbox.Sandbox(download))
    assert not (tmp_path / "ran").exists() and not (tmp_path / "grading").exists()

"""Run the book's examples as a reader would. It needs nothing but seedlab, so any Python can."""

import contextlib
import doctest
import io
import pkgutil
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import seedlab

ROOT = Path(__file__).parents[1]


def reference_examples():
    finder = doctest.DocTestFinder()
    names = [module.name for module in pkgutil.walk_packages(seedlab.__path__, "seedlab.")]
    modules = [import_module(name) for name in names if name != "seedlab.__main__"]
    return [test for module in modules for test in finder.find(module, globs={}) if test.examples]


def run_reference_examples():
    """Each in an empty namespace. Returns how many there are."""
    runner, examples = doctest.DebugRunner(), reference_examples()
    for example in examples:
        runner.run(example)
    return len(examples)


def run_page(name):
    """Its Python, in one namespace, and its seedlab commands. Returns what each printed."""
    text, variables, printed = (ROOT / name).read_text(encoding="utf-8"), {}, []
    for language, code in re.findall(r"```(python|bash|console)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code, variables)
            printed.append(output.getvalue())
            continue
        for command in re.findall(r"^(?:\$ |\.venv/bin/)?seedlab (.*)", code, re.MULTILINE):
            words = [
                Path(sys.executable).with_name("seedlab"),
                *shlex.split(command, comments=True),
            ]
            done = subprocess.run(words, capture_output=True, text=True)
            shown_refusing = f"{command}\nseedlab:" in code or "\nUndecided:" in code
            assert (done.returncode == 0) != shown_refusing, (command, done.stderr)
            printed.append(done.stdout)
    return printed


if __name__ == "__main__":
    assert run_reference_examples() if sys.argv[1] == "reference" else run_page(sys.argv[1])

"""The numbers, examples and lists on the pages that are not lessons."""

import argparse
import importlib.util
import re
import shlex
import subprocess
import sys

import nbformat
import pytest

import examples
import seedlab
from helpers import ROOT
from lesson_suite import prose
from seedlab import cli
from seedlab.cli.options import parser
from seedlab.evidence import capsules, models
from seedlab.runs.metrics import BUILT_IN
from tools.building import glossary, lessons, lottery


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", ["README.md", "book/welcome.md", "book/lottery.md"])
def test_quoted_results_are_current(name, split):
    seeds = seedlab.load_published("import-review")["seed"]
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), split, seeds)
    variables = vars(lottery) | {"lottery": lottery.table(), "runs": runs, "split": split}
    variables["real"] = seedlab.load_runs(seedlab.recorded("fine-tuning/base"))
    text = re.sub(r"\b\d\d to \d\d\b|(?<=\[)\d\d(?=\])", "", page(name).split("Code is MIT")[0])
    assert not prose.stale_numbers(text, variables, {0, 1})


def test_the_reference_examples_run_in_an_empty_namespace():
    assert examples.run_reference_examples() >= 28


def test_no_page_has_an_example_that_the_tests_do_not_run():
    pages = [ROOT / "README.md", *ROOT.glob("book/*.md"), *ROOT.glob("data/**/*.md")]
    with_python = {path.stem for path in pages if "```python" in path.read_text(encoding="utf-8")}
    after_a_fresh_install = {"README", "your-own-runs", "command-line", "speed"}
    assert with_python == after_a_fresh_install | {"frameworks", "methods", "instructors"}


def test_the_front_page_figure_is_lesson_05s():
    notebook = nbformat.read(ROOT / "lessons" / "05-row-disagreement.ipynb", as_version=4)
    assert lessons.FRONT_FIGURE.read_bytes() == lessons.front_figure(notebook)


def test_the_glossary_is_current_and_has_each_term_once():
    assert page("book/glossary.md") == glossary.page(lessons.sources())
    terms = [term for source in lessons.sources() for term in glossary.new_terms(source)]
    assert len(terms) == len(set(terms))


def test_the_command_line_examples_print_what_the_page_shows(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    exec(blocks("book/command-line.md", "python")[0], {})
    examples = "".join(blocks("book/command-line.md", "console")).split("$ seedlab ")[1:]
    assert {example.split()[0] for example in examples} == set(commands())
    for example in examples:
        command, _, shown = example.partition("\n")
        status = cli.main(shlex.split(command))
        assert "".join(capfd.readouterr()) == shown
        assert status == (2 if shown.startswith("seedlab:") else 3 * ("Undecided:" in shown))


def commands():
    (action,) = [a for a in parser()._actions if isinstance(a, argparse._SubParsersAction)]
    return action.choices


def test_the_reference_pages_leave_nothing_out():
    for name in [*seedlab.__all__, *BUILT_IN]:
        entry = rf":: seedlab\.{name}\b" if callable(getattr(seedlab, name, 0)) else f"`{name}`"
        assert re.search(entry, page("book/seedlab.md")), name
    flag = r"(?<![\w-])--[a-z][a-z-]*"
    helped = "".join(re.sub(r"-\n *", "-", each.format_help()) for each in commands().values())
    documented = set(re.findall(flag, page("book/command-line.md")))
    assert documented == set(re.findall(flag, helped))
    sections = {"": capsules.Capsule, "data.": capsules.Data, "split.": capsules.Division}
    sections |= {"recipe.": capsules.Recipe, "criterion.": capsules.Criterion}
    fields = [
        prefix + name for prefix, section in sections.items() for name in section.model_fields
    ]
    for name in {*fields, *models.MODELS} - {prefix.rstrip(".") for prefix in sections}:
        assert f"`{name}`" in page("book/formats.md")


def test_every_lesson_is_paired_listed_and_tested():
    names = [source.stem for source in lessons.sources()]
    assert names == sorted(path.stem for path in (ROOT / "lessons").glob("[0-9]*.ipynb"))
    assert names == re.findall(r"lessons/(\S+)", page("_toc.yml"))
    for name in names:
        assert f'name = "{name}"' in page(f"tests/lessons/test_{name.replace('-', '_')}.py")


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_the_pytorch_example(tmp_path):
    (script,), (shown,) = (blocks("book/frameworks.md", kind) for kind in ("python", "text"))
    # The first sweep gets workers, so the two sweeps also show that workers change nothing.
    assert script.count("seeds=[3, 7, 11],") == 1
    script = script.replace("seeds=[3, 7, 11],", "seeds=[3, 7, 11], n_jobs=2,")
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, tmp_path / "example.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (shown, "")

"""What a lesson must look like: see "What a lesson is like" in the contributing page."""

import re

from tools.building.glossary import NEW_TERMS, bold_words, new_terms, pattern
from tools.building.lessons import sources

from . import guards, prose
from .running import OPTIONAL

SECTIONS = ["Common mistakes", "What this does not show", "Recap", "Quiz", "Exercises"]
# These have an everyday sense too, which an earlier lesson may use.
EVERYDAY = {"Environment", "Fold", "Group", "Run", "Split", "Trial", "Verdict", "Vote"}
OPTION = re.compile(r"<summary>([A-D])\. .*?</summary>\s*\*\*(Yes|No)\.\*\*(.*?)</details>", re.S)


def markdown(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def body(notebook):
    """The text before the closing sections, without what is optional."""
    return OPTIONAL.sub("", markdown(notebook.cells).split(f"\n## {SECTIONS[0]}")[0])


def count_words(notebook):
    text = re.sub(
        r"<!--.*?-->|```.*?```|!\[.*?\]|\]\(.*?\)|\$\$.*?\$\$", "", body(notebook), flags=re.S
    )
    return len(re.findall(r"\S*\w\S*", text))


def diagrams(notebook):
    return re.findall(r"!\[(.*?)\]\((figures/\S+\.svg)\)", body(notebook), re.DOTALL)


def count_figures(stored):
    return len(diagrams(stored)) + sum(len(guards.images(c)) for c in guards.code_cells(stored))


def printed(cell):
    outputs = cell.get("outputs", [])
    texts = [o.get("text") or o.data.get("text/markdown") or o.data["text/plain"] for o in outputs]
    return "\n".join(text for text in texts if not text.startswith("<Figure"))


def terms_used_too_early(name, stored):
    """Later lessons' terms, and the code names in their definitions, in text, code or output."""
    text = "\n".join(cell.source + "\n" + printed(cell) for cell in stored.cells)
    text = OPTIONAL.sub("", text).split("**Next:**")[0]
    text = re.sub(r"<!--.*?-->|\]\(.*?\)", "", text, flags=re.DOTALL)
    text = re.sub(
        r"from sklearn\.\w+", "", text
    )  # a module's name, such as metrics, is no use of it
    found = []
    for later in [source for source in sources() if source.stem > name]:
        for term, meaning in new_terms(later).items():
            uses = [] if term in EVERYDAY else [pattern(term)]
            in_code = re.findall("`(.*?)`", meaning.partition("In code:")[2])
            uses += [rf"(?<!\w){re.escape(code)}\b" for code in in_code]
            hit = re.search("|".join(uses), text) if uses else None
            if hit:
                found.append(f"{hit[0]!r} is taught only in {later.stem}")
    return found


def terms_out_of_step(name, notebook):
    """A term is in bold where it is taught, and nothing else in a sentence is."""
    terms = {s.stem: new_terms(s) for s in sources()}[name]
    bold = bold_words(NEW_TERMS.sub("", body(notebook)))
    taught = {term: pattern(term) for term in terms}
    problems = [f"{t} is never in bold" for t in taught if not re.search(taught[t], "|".join(bold))]
    for words in bold:
        if not any(re.search(each, words) for each in taught.values()):
            problems.append(f"{words!r} is in bold, but is not under New terms")
    return problems


def numbers_never_printed(stored):
    """A result that the text quotes must be one that the reader has seen in an output."""
    seen, problems = [], []
    for cell in stored.cells:
        seen += [abs(prose.parse(n)[0]) for n in re.findall(prose.NUMBER, printed(cell))]
        if cell.cell_type == "markdown":
            text, closing, _ = OPTIONAL.sub("", cell.source).partition("## Quiz")
            for written, kind, _ in prose.TAGGED.findall(text):
                if kind == "=" and not written.isalpha():
                    value, slack = prose.parse(written)
                    if not any(abs(abs(value) - each) <= slack * 1.001 for each in seen):
                        problems.append(f"{written} is in no output so far")
            if closing:
                break
    return problems


def quiz(notebook):
    """Per question, its options as (letter, Yes or No, reason). Each has a cell of its own."""
    questions = [OPTION.findall(cell.source) for cell in notebook.cells]
    return [options for options in questions if options]

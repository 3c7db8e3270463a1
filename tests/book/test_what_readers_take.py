"""Searching, copying, downloading and printing, in a real browser."""

import io
import os
import re
import stat
import subprocess
import zipfile

import nbformat
import pytest
import yaml
from playwright.sync_api import expect

from helpers import ROOT
from tools.building import glossary, lessons

QUESTIONS = {
    "how many seeds?": "12-how-many-seeds",
    "p-value": "10-comparing",
    "statistically significant": "10-comparing",
    "optimizer": "16-experiment-record",
    "what is a confidence interval": "09-how-sure",
    "is my test set leaking": "15-leakage",
    "how do I seed PyTorch": "frameworks",
    "can I report the best seed?": "13-winners-curse",
    "cross-validation": "07-repeated-splits",
    "why do two runs disagree": "05-row-disagreement",
    "does an ensemble help": "06-ensemble",
    "install on Windows": "install",
    "standard deviation": "04-sweep",
    "random_state": "02-what-a-seed-controls",
    "error bars for a language model": "20-evaluating",
    "fine-tuning variance": "19-fine-tuning",
    "which numbers should be bold in my table": "21-the-results-table",
    "block a pull request that makes the model worse": "22-a-gate",
    "grade assignments": "instructors-grading",
    "resume an interrupted sweep": "your-own-runs",
    "sweep_function": "book/seedlab",
    "no module named seedlab": "troubleshooting",
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_right_page_is_among_the_first_three(tab, site, question):
    tab.goto(f"{site}search.html?q={question}")
    links = tab.locator("#search-results li a")
    expect(links.first).to_be_visible()
    first_three = links.evaluate_all("links => links.slice(0, 3).map(a => a.href)")
    assert any(QUESTIONS[question] in link for link in first_three), first_three
    for snippet in tab.locator("#search-results li p").all_inner_texts():
        assert snippet and not re.search(r"\\[a-z(]|Contents|\.ipynb \.pdf|To run this|#", snippet)


def test_search_works_from_a_plain_file_and_treats_the_query_as_text(tab, html):
    tab.goto(f"{(html / 'search.html').as_uri()}?q=<img src=x> leakage")
    expect(tab.locator("#search-results li a").first).to_have_attribute("href", re.compile("15-"))
    expect(tab.locator("#search-results img")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "block", "copied"),
    [
        ("book/seedlab", ".doctest", "import seedlab\nseedlab.load_imports().shape"),
        ("book/command-line", ".highlight-console", "seedlab audit penguins.csv --target sex"),
    ],
)
def test_a_copy_button_copies_neither_prompts_nor_output(browser, site, name, block, copied):
    page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(f"{site}{name}.html")
    page.locator(f"{block} .copybtn").first.click()
    text = page.evaluate("navigator.clipboard.readText()").strip()
    assert text.startswith(copied) and text.count("\n") == copied.count("\n")
    page.goto(f"{site}lessons/04-sweep.html")
    expect(page.locator(".cell_input .copybtn").first).to_be_attached()
    expect(page.locator(".cell_output .copybtn")).to_have_count(0)


def test_the_contents_drawer_closes_on_a_phone(browser, site):
    page = browser.new_page(viewport={"width": 375, "height": 740})
    page.goto(f"{site}lessons/04-sweep.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator(".bd-sidebar-secondary").get_by_role("link", name="Recap").click()
    expect(page.locator(".bd-sidebar-secondary")).to_be_hidden()
    expect(page.locator("#recap h2")).to_be_in_viewport()


def test_the_glossary_has_an_anchor_for_each_term_and_citations_name_their_entry(html):
    page = (html / "book" / "glossary.html").read_text("utf-8")
    n_terms = sum(len(glossary.new_terms(source)) for source in lessons.sources())
    assert page.count('<dt id="term-') == n_terms and 'href="#p">' in page
    assert re.search(r'(?s)id="term-p-value".{0,600}10-comparing-two-recipes.html#could-luck', page)
    for source in lessons.sources():
        assert "references.md)" not in source.read_text(encoding="utf-8")


def test_a_web_server_may_read_every_file(html):
    for path in html.rglob("*"):
        needed = stat.S_IROTH | (stat.S_IXOTH if path.is_dir() else 0)
        assert path.stat().st_mode & needed == needed, path


def test_no_assignment_reaches_the_site_or_its_archives(html):
    def files(name, content):
        if not zipfile.is_zipfile(io.BytesIO(content)):
            return [(name, content)]
        archive = zipfile.ZipFile(io.BytesIO(content))
        return [each for inner in archive.namelist() for each in files(inner, archive.read(inner))]

    marker = b"def hidden():"
    sources = list((ROOT / "assignments").glob("[0-9]*.md"))
    assert sources and all(marker in source.read_bytes() for source in sources)
    served = [
        f for path in html.rglob("*") if path.is_file() for f in files(path, path.read_bytes())
    ]
    assert "seedlab_checks/lesson04.py" in dict(served)  # in the wheel
    assert [name for name, content in served if marker in content] == []


def test_the_workflow_publishes_what_the_buttons_open(html, tmp_path):
    jobs = yaml.safe_load((ROOT / ".github" / "workflows" / "pages.yml").read_text())["jobs"]
    (step,) = [step for step in jobs["learners"]["steps"] if "run" in step]
    subprocess.run(["git", "init", "--quiet", "--bare", remote := tmp_path / "remote"], check=True)
    subprocess.run(["tar", "-cf", tmp_path / "artifact.tar", "-C", html, "."], check=True)
    environment = os.environ | {"REMOTE": str(remote)}
    subprocess.run(["bash", "-ec", step["run"]], cwd=tmp_path, env=environment, check=True)

    page = (html / "lessons" / "04-sweep.html").read_text("utf-8")
    (binder,) = re.findall(r'mybinder.org/v2/gh/OWNER/NAME/(\w+)\?labpath=([^"]+)', page)
    (colab,) = re.findall(r'google.com/github/OWNER/NAME/blob/(\w+)/([^"]+)', page)
    for branch, path in [binder, colab]:
        shown = subprocess.check_output(
            ["git", "-C", remote, "show", f"{branch}:{path}"], text=True
        )
        assert not any(cell.get("outputs") for cell in nbformat.reads(shown, 4).cells)
    assert "pip install --quiet https://x.test/downloads/seedlab-" in shown


def test_the_checklist_prints_on_one_page(tab, site):
    pypdf = pytest.importorskip("pypdf", reason="pypdf is absent; `make kit` installs it")
    tab.goto(f"{site}book/checklist.html")
    for paper in ["A4", "Letter"]:
        margins = dict.fromkeys(["top", "bottom", "left", "right"], "15mm")
        printed = pypdf.PdfReader(io.BytesIO(tab.pdf(format=paper, margin=margins)))
        assert len(printed.pages) == 1 and "Before you share it" in printed.pages[0].extract_text()


def test_the_pdf_has_contents_formulas_figures_and_solutions(browser, html):
    pytest.importorskip("pypdf", reason="pypdf is absent; `make kit` installs it")
    from tools.teaching import printing

    book = printing.whole_book(html, ["book/welcome", "lessons/04-sweep"], browser)
    texts = [" ".join(page.extract_text().split()) for page in book.pages]
    title = book.outline[1]["/Title"]
    start = int(re.search(rf"{re.escape(title)} (\d+)", texts[0])[1])
    assert texts[start].startswith(title) and texts[start].endswith(str(start))
    assert "The best run is" in " ".join(texts) and r"\frac" not in " ".join(texts)
    assert sum(len(page.images) for page in book.pages) >= 5


def test_a_deck_opens_with_editable_text_pictures_and_notes(browser, tmp_path):
    pptx = pytest.importorskip("pptx", reason="python-pptx is absent; `make kit` installs it")
    from tools.teaching import slides
    from tools.teaching.outline import outline

    planned = outline(lessons.LESSONS / "04-sweep.md")
    slides.deck(planned, browser).save(tmp_path / "deck.pptx")
    deck = pptx.Presentation(tmp_path / "deck.pptx")
    for plan, slide in zip(planned, deck.slides, strict=True):
        title, body = slide.shapes
        assert (title.text, slide.notes_slide.notes_text_frame.text) == (plan.title, plan.notes)
        assert body.left + body.width <= deck.slide_width
        assert body.top + body.height <= deck.slide_height
        assert body.image.size[0] > 400 if plan.picture else body.text

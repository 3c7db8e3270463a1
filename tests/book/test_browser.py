"""The built book, in a real browser."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import seedlab
from helpers import ROOT
from tools.building import book_extension, learners, lottery

LISTED = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
SOURCE = "_modules/seedlab/analyses/comparison"
PAGES = [f"{name}.html" for name in [*LISTED, "two-moons/report", SOURCE]]
PHONE, DESKTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 800}
COLOURS_ONLY = {"runOnly": ["color-contrast"]}
ALL_BUT_COLOURS = {"rules": {"color-contrast": {"enabled": False}}}
# Contrast is slow to check and comes from one style sheet, so a page of each kind stands for all.
EACH_KIND = ("lessons/01-", "lessons/10-", "book/lottery", "book/welcome", "two-moons", "_modules")
SURVEY = """() => ({
    links: [...document.querySelectorAll("a[href]")].map((a) => a.href),
    images: [...document.querySelectorAll("main img")].map((i) => [i.naturalWidth, i.alt]),
    formulas: document.querySelectorAll(".math").length,
    typeset: document.querySelectorAll(".math mjx-container").length,
    badFormulas: document.querySelectorAll("mjx-merror").length,
    cutOff: [...document.querySelectorAll("article pre, article .pst-scrollable-table-container")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText),
    unfolded: document.querySelectorAll("article details[open]").length,
    text: [...document.querySelectorAll("article p:not(:has(code))")].map(p => p.innerText).join(),
})"""

CLASHES = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
    const card = svg.viewBox.baseVal;
    const labels = [...svg.querySelectorAll("text")].map((t) => [t.textContent, t.getBBox()]);
    const outside = (a) => a.x < 0 || a.y < 0
        || a.x + a.width > card.width || a.y + a.height > card.height;
    const overlap = (a, b) => a !== b && a.x < b.x + b.width && b.x < a.x + a.width
        && a.y + 2 < b.y + b.height && b.y + 2 < a.y + a.height;
    const clashes = ([, a]) => outside(a) || labels.some(([, b]) => overlap(a, b));
    return labels.filter(clashes).map(([text]) => text);
})"""


@pytest.fixture(scope="module")
def awkward_report(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("awkward"), np.random.default_rng(0)
    classes = [
        "Extraordinarily_long_class_name_of_forty",
        "非常に長いクラス名" * 4,
        "Очень_длинное_имя",
    ]
    table = pd.DataFrame(rng.normal(size=(150, 8)), columns=list("abcdefgh"))
    table["种类"] = rng.choice(classes, 150)
    table["名前"] = [f"{k:03}" + "W" * 87 for k in range(150)]
    table.to_csv(folder / "table.csv", index=False)
    options = {"metrics": ["accuracy", "log_loss", "f1_macro"], "seeds": 3, "splits": 2}
    return seedlab.audit(folder / "table.csv", "种类", folder / "out", id="名前", **options).report


def test_the_book_builds_and_only_the_lottery_loads_its_library(html):
    assert (html / "index.html").exists()
    loading = [name for name in PAGES if "plotly.min.js" in (html / name).read_text("utf-8")]
    assert loading == ["book/lottery.html"]


def test_the_reference_and_every_lesson_link_to_the_source(html):
    for name in ["book/seedlab", "lessons/10-comparing-two-recipes"]:
        assert f'{SOURCE}.html#compare"' in (html / f"{name}.html").read_text("utf-8")
    for lesson in html.glob("lessons/*.html"):
        assert "_modules/seedlab/" in lesson.read_text("utf-8")


def test_without_an_address_the_book_links_to_no_repository(monkeypatch):
    class Config(dict):
        __getattr__ = dict.get

    monkeypatch.delenv("COURSE_REPOSITORY", raising=False)
    options = {"repository_url": "Jupyter Book's own", "launch_buttons": {"binderhub_url": "on"}}
    config = Config(course_repository="", course_site="", html_theme_options=options)
    book_extension.learn_addresses(None, config)
    assert not options["repository_url"] and not options["launch_buttons"]


@pytest.mark.parametrize("name", PAGES)
def test_every_page_at_desktop_and_phone_width(tab, site, html, name):
    requested, failed = [], []
    listeners = {
        "request": lambda request: requested.append(request.url),
        "response": lambda response: response.status < 400 or failed.append(response.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    tab.goto(site + name)
    tab.evaluate("window.MathJax?.startup?.promise")
    ours = {"include": ["main" if "two-moons" in name else "article.bd-article"]}
    if name != "lessons/01-setup.html":  # code is slow to check, and coloured alike everywhere
        ours["exclude"] = ["pre > span", "table.dataframe tbody", "mjx-container"]
    views = [(PHONE, "dark", ALL_BUT_COLOURS), (DESKTOP, "light", None)]
    if name.startswith(EACH_KIND):
        views = [(PHONE, "dark", {}), (DESKTOP, "light", COLOURS_ONLY)]
    for viewport, scheme, rules in views:
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=scheme)
        tab.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)
        if rules is None:
            continue
        results = Axe().run(tab, ours, {"resultTypes": ["violations"], "preload": 0, **rules})
        serious = [
            (found["id"], [node["html"][:90] for node in found["nodes"][:3]])
            for found in results.response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        assert not serious, scheme
    seen = tab.evaluate(SURVEY)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)

    assert [url for url in requested if not url.startswith((site, "data:"))] == failed == []
    assert all(width > 0 and len(alt.split()) >= 12 for width, alt in seen["images"])
    assert (seen["typeset"], seen["badFormulas"], seen["unfolded"]) == (seen["formulas"], 0, 0)
    assert seen["cutOff"] == []
    assert not re.search(r"\*\*|<!--|\$\\|\]\(", seen["text"]), "Markdown is showing through"
    for link in (urlsplit(url) for url in set(seen["links"]) if url.startswith(site)):
        target = html / unquote(link.path[1:])
        assert target.is_file(), link
        assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text("utf-8")


def test_the_menu_and_the_search_work_on_a_phone(browser, site):
    page = browser.new_page(viewport=PHONE)
    page.goto(site + "index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-sidebar-primary").get_by_role("link", name="Glossary").click()
    expect(page.locator("article h1")).to_contain_text("Glossary")
    page.locator(".search-button__button:visible").last.click()
    expect(page.locator("input[type=search]:visible")).to_have_count(1)
    page.locator("input[type=search]:visible").fill("leakage")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='15-leakage']").first).to_be_visible()


def test_the_lottery_works_by_keyboard_from_a_plain_file(browser, html):
    page = browser.new_page(viewport=PHONE)
    page.goto((html / "book" / "lottery.html").as_uri())
    expect(page.locator("#lottery-fallback")).to_be_hidden()
    page.press("#draw", "Enter")
    seed, score = re.findall(r"[\d.]+", page.inner_text("#draw-result"))[:2]
    assert float(score) == pytest.approx(lottery.table()["validation"][int(seed)], abs=0.00051)

    page.keyboard.press("Tab")
    for _ in range(lottery.TRIES.index(12)):
        page.keyboard.press("ArrowRight")
    apparent, real = lottery.leads(12)
    expect(page.locator("#best-result")).to_have_text(
        f"The best of 12 seems to lead by {apparent:.3f}. On fresh rows it leads by {real:.3f}."
    )
    for _ in range(lottery.CONTESTS // 50):
        page.press("#contests", "Space")
    for seeds_each in lottery.SEEDS_EACH[:3]:
        winners = round(lottery.false_winners(seeds_each) * lottery.CONTESTS)
        expect(page.locator("#contest-result")).to_contain_text(f"{winners} of {lottery.CONTESTS}")
        page.press("#seeds-each", "ArrowDown")
    ringed = lottery.interval_winners(lottery.SEEDS_EACH[3])
    expect(page.locator("#contest-chart .point")).to_have_count(lottery.CONTESTS + ringed)


def test_the_lotterys_slider_and_result_agree_after_back(browser, site):
    page = browser.new_page()
    page.goto(site + "book/lottery.html")
    page.fill("#tries", str(lottery.TRIES.index(12)))
    page.goto(site + "book/checklist.html")
    page.go_back()
    expect(page.locator("#tries")).to_have_value(str(lottery.TRIES.index(12)))
    expect(page.locator("#best-result")).to_contain_text("The best of 12 ")


def test_no_label_in_a_diagram_is_cut_off_or_covered(tab):
    drawings = sorted((ROOT / "lessons" / "figures").glob("*.svg"))
    tab.set_content("".join(path.read_text("utf-8") for path in drawings))
    assert len(drawings) > 18 and tab.evaluate(CLASHES) == []


@pytest.mark.parametrize("width", [390, 700, 1280])  # a phone, A4 less its margins, and a laptop
def test_a_report_with_awkward_names_keeps_every_main_figure_in_view(
    browser, awkward_report, width
):
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.emulate_media(media="print" if width == 700 else "screen")
    page.goto(awkward_report.as_uri())
    assert page.locator("#rows tr").count() > 5
    assert page.locator("data:visible").count() > 20
    out_of_view = """e => e.filter(x => !x.closest("details"))
        .filter(x => x.getBoundingClientRect().right > innerWidth
            || x.scrollWidth > x.clientWidth + 1)
        .map(x => x.outerHTML.slice(0, 80))"""
    assert page.eval_on_selector_all("main, main *", out_of_view) == []


def test_the_lottery_has_a_figure_without_javascript(browser, site):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(site + "book/lottery.html")
    expect(page.locator("#lottery-fallback img")).to_be_visible()
    expect(page.locator("#draw")).to_be_hidden()


def test_a_lesson_prints_within_the_paper(browser, site):
    page = browser.new_page(viewport={"width": 700, "height": 990})  # A4, less its margins
    page.emulate_media(media="print")
    page.goto(site + "lessons/04-sweep.html")
    expect(page.locator(".bd-sidebar-primary")).to_be_hidden()
    cut_off = "e => e.filter(x => x.scrollWidth > x.clientWidth + 1).map(x => x.innerText)"
    assert page.eval_on_selector_all("article pre, article .output", cut_off) == []


def test_solving_an_exercise_in_jupyterlab(browser, tmp_path):
    learners.add_what_is_missing(tmp_path)
    alone = learners.standalone(ROOT / "lessons" / "04-sweep.md", "", "")
    nbformat.write(alone, tmp_path / "alone.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex()
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
    ]
    command += ["--allow-root", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.news_url=None", "--ServerApp.port_retries=0"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path / ".own"))
    environment = os.environ | private | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            page = browser.new_page(
                viewport={"width": 1200, "height": 12_000}
            )  # every cell at once
            page.set_default_timeout(90_000)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/01-setup.ipynb?token={token}")
            page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
            cell = page.locator(".jp-CodeCell", has_text="check.exercise_2")
            expect(cell).to_contain_text("Not yet. Replace None", timeout=60_000)
            assert page.locator("img[src*='.svg']").first.evaluate("i => i.naturalWidth") > 0
            expect(page.locator("details[open]")).to_have_count(0)
            solution = page.locator("details", has_text="Solution").nth(1).locator("pre")
            cell.locator(".cm-line", has_text="= None").click()
            page.keyboard.press("End")
            page.keyboard.insert_text("\n" + solution.first.text_content())
            page.keyboard.press("Shift+Enter")
            expect(cell).to_contain_text("Correct.", timeout=30_000)
            page.get_by_role("link", name="datasheet").click()
            expect(page.get_by_text("The label rule.")).to_be_visible(timeout=30_000)
            page.evaluate(
                "jupyterapp.commands.execute('docmanager:open', {path: 'alone.ipynb'}) && 0"
            )
            diagram = page.locator("img[src^='data:image/svg']").first
            assert diagram.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        finally:
            server.terminate()

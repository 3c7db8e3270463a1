"""Runs, a comparison or a bundle, as one self-contained page that a reviewer can act on."""

import base64
import io
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from seedlab.analyses.disagreement import disagreement
from seedlab.analyses.summary import summarize, summary_remarks
from seedlab.analyses.variance import variance_components
from seedlab.analyses.verdicts import SCOPES, Comparison
from seedlab.evidence.bundles import FORMAT_VERSION, Bundle
from seedlab.evidence.consistency import run_problems
from seedlab.evidence.findings import findings, first_split
from seedlab.evidence.headline import guessing, headline
from seedlab.evidence.records import record
from seedlab.evidence.verification import CANNOT_PROVE, verified
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.saving import write_whole
from seedlab.runs.wording import significant

_MARK = b'<meta name="generator" content="seedlab.report">'  # which a bundle's report lacks


def report(result: Runs | Comparison, path: str | Path) -> Path:
    """Write runs or a comparison as one HTML page. It replaces no file but an earlier report.

    The page names the least stable rows, as your runs name them, with their true values.
    """
    path = Path(path)
    if path.exists() and _MARK not in path.read_bytes()[:1000]:
        raise ValueError(f"{path} is not a report of this kind, and stays; choose another name.")
    details: dict[str, Any] = {
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "figure": figure_png(result),
    }
    if isinstance(result, Comparison):
        sides = {"Baseline": result.baseline, "Candidate": result.candidate}
        summaries = {
            side: summarize(runs).to_dict("index")[result.metric] for side, runs in sides.items()
        }
        software = record(result.candidate).fields["Environment"]
        page = _render(
            "comparison.html",
            result=result,
            scope=SCOPES[result.over],
            sides=sides,
            summaries=summaries,
            remarks=result.remarks,
            software=software,
            **details,
        )
    else:
        page = _render("runs.html", **_about(result, guessing(result)), **details)
    write_whole(path, page.encode())
    return path


def render_report(folder: str | Path) -> str:
    """Return a verified bundle's report as HTML. The same bundle always gives the same bytes."""
    bundle = replace(verified(folder), format_version=FORMAT_VERSION)  # with today's intervals
    return report_html(bundle, (Path(folder) / "figure.png").read_bytes())


def report_html(bundle: Bundle, figure: bytes) -> str:
    return _render(
        "bundle.html",
        **_about(bundle.runs, guessing(bundle.runs, bundle.guesses)),
        figure=figure,
        date=bundle.time[:10],
        capsule=bundle.capsule,
        criterion=findings(bundle)["criterion"],
        problems=list(run_problems(bundle)),
        cannot_prove=CANNOT_PROVE,
    )


def _about(runs: Runs, guess: Runs | None) -> dict[str, Any]:
    one_split, rows, sources = first_split(runs), None, None
    if runs.predictions and one_split.ok.sum() > 1:
        rows = disagreement(one_split)
    if is_full_grid(runs):
        sources = variance_components(runs)
    return {
        "runs": runs,
        "headline": headline(runs, guess),
        "remarks": summary_remarks(runs),
        "summary": summarize(runs).to_dict("index"),
        "guess": {} if guess is None else guess.table[list(guess.metrics)].mean().to_dict(),
        "rows": rows,
        "sources": sources,
        "software": record(runs).fields["Environment"],
    }


def is_full_grid(runs: Runs) -> bool:
    n_seeds = runs.table["seed"].nunique() if "seed" in runs.table else 0
    return min(runs.n_splits, n_seeds) > 1 and runs.ok.sum() == runs.n_splits * n_seeds


def _render(template: str, figure: bytes, **context: Any) -> str:
    pages = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals["stated"] = _stated
    pages.filters |= {"shown": _shown, "words": lambda name: str(name).replace("_", " ")}
    return pages.get_template(template).render(figure=base64.b64encode(figure).decode(), **context)


def _stated(value: Any, *path: object) -> Markup:
    """A figure with its key, by which verify finds it again."""
    return Markup('<data value="{}">{}</data>').format(".".join(map(str, path)), _shown(value))


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, float):
        return "none" if value is None or np.isnan(value) else significant(value)
    return str(value)


def figure_png(result: Runs | Comparison) -> bytes:
    """Narrow enough for a phone. Rows' names stay out, since the font may lack their letters."""
    from matplotlib import style
    from matplotlib.figure import Figure

    from seedlab.plots import comparisons, one_recipe
    from seedlab.plots.style import STYLE

    with style.context(["default", str(STYLE)]):
        figure = Figure(figsize=(5, 3))
        if isinstance(result, Comparison):
            comparisons.plot_comparison(result, ax=figure.subplots())
        elif is_full_grid(check_runs(result)):
            one_recipe.plot_grid(result, ax=figure.subplots())
        else:
            one_recipe.plot_runs(result, ax=figure.subplots())
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", dpi=180, metadata={"Software": None})
    return buffer.getvalue()

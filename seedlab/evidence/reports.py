"""A bundle as one self-contained page."""

import base64
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from seedlab.analyses.disagreement import disagreement
from seedlab.evidence.bundles import FORMAT_VERSION, Bundle
from seedlab.evidence.consistency import run_problems, stated_numbers
from seedlab.evidence.findings import findings, first_split
from seedlab.evidence.records import record
from seedlab.evidence.verification import CANNOT_PROVE, verified
from seedlab.runs.runs import Runs
from seedlab.runs.wording import number


def render_report(folder: str | Path) -> str:
    """Return a verified bundle's report as HTML. The same bundle always gives the same bytes."""
    bundle = replace(verified(folder), format_version=FORMAT_VERSION)  # with today's intervals
    return report_html(bundle, (Path(folder) / "figure.png").read_bytes())


def report_html(bundle: Bundle, figure: bytes) -> str:
    found, runs = findings(bundle), bundle.runs
    numbers = stated_numbers(bundle, found)

    def checked(*path: object) -> Markup:
        """A figure with its key, by which verify finds it again."""
        key = ".".join(map(str, path))
        return Markup('<data value="{}">{}</data>').format(key, _as_shown(numbers[key]))

    pages = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = disagreement(first_split(runs)).rows.head(10) if found["disagreement"] else None
    return pages.get_template("report.html").render(
        capsule=bundle.capsule,
        runs=runs,
        found=found,
        software=record(runs).fields["Environment"],
        problems=list(run_problems(bundle)),
        cannot_prove=CANNOT_PROVE,
        figure=base64.b64encode(figure).decode(),
        rows=rows,
        classes=first_split(runs).predicted().classes,
        checked=checked,
        number=number,
    )


def _as_shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or np.isnan(value):
        return "none"
    return f"{value:,}" if isinstance(value, int) else number(round(value, 12))


def figure_png(runs: Runs) -> bytes:
    from matplotlib import style
    from matplotlib.figure import Figure

    from seedlab.plots.one_recipe import plot_disagreement, plot_runs
    from seedlab.plots.style import STYLE

    one_split = first_split(runs)
    with style.context(["default", str(STYLE)]):
        figure = Figure(figsize=(7.2, 5.6))
        panels = figure.subplots(1 + (len(one_split.finished) > 1), squeeze=False)[:, 0]
        plot_runs(runs, ax=panels[0]).set_title("Every run")
        if len(panels) > 1:
            plot_disagreement(disagreement(one_split), ax=panels[1]).set_title("Least stable rows")
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", dpi=140, metadata={"Software": None})
    return buffer.getvalue()

"""A results table, written out for a paper or a README. Users' names stay text in each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from seedlab.analyses.verdicts import SCOPES
from seedlab.runs.remarks import Remark, with_remarks

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"} | {"[": "{[}", "*": "{*}"}


@dataclass(frozen=True, eq=False, repr=False)
class ResultsTable:
    """Methods × data sets.

    Attributes
    ----------
    mean, sd, n, failed
        Each cell's finished runs, and how many failed.
    bold
        True where a method is not shown worse than the best on that data set.
    ranking
        From five data sets: each method's ``mean_rank``, and ``bold`` if it is not shown worse
        than the best across them. Otherwise None.
    over
        What the comparisons generalise over, as in :class:`Comparison`. The caption says it too.
    """

    metric: str
    higher_is_better: bool
    mean: pd.DataFrame
    sd: pd.DataFrame
    n: pd.DataFrame
    failed: pd.DataFrame
    bold: pd.DataFrame
    ranking: pd.DataFrame | None
    over: list[str]
    remarks: list[Remark]

    @property
    def caption(self) -> str:
        sizes = (self.n + self.failed).stack().dropna()
        runs = " to ".join(dict.fromkeys(f"{n:.0f}" for n in (sizes.min(), sizes.max())))
        text = (
            f"{self.metric} ({'higher' if self.higher_is_better else 'lower'} is better): mean ± "
            f"standard deviation over {runs} runs. Bold marks the best on each data set and every "
            "method not shown worse than it, at the 5% level for the whole table (Holm's "
            "correction). Bold does not show that methods are equal."
        )
        subject = "It" if len(self.over) == 1 else "Part of it"
        for over in self.over:
            text += SCOPES[over].replace("Covers", f" {subject} covers")
        if sizes.min() < 2:
            text += " A single score cannot show how seeds vary."
        if self.failed.sum().sum():
            text += " Figures leave out failed runs; a method that fails half the time is not bold."
        if self.ranking is not None:
            text += " The last column compares methods across data sets, by Wilcoxon's test."
            n_methods, n_datasets = self.mean.dropna(axis=1).shape
            if n_methods * 0.5**n_datasets > 0.05:  # the corrected p-value of a clean sweep
                text += f" {n_datasets} data sets are too few for it to show any method worse."
        return text

    def to_markdown(self) -> str:
        """The table, with its caption underneath."""
        header, *rows = self._rows(_for_markdown, "**{}**")
        rule = ["---"] + ["--:"] * (len(header) - 1)
        lines = ["| " + " | ".join(row) + " |" for row in [header, rule, *rows]]
        return "\n".join([*lines, "", _for_markdown(self.caption)])

    def to_latex(self) -> str:
        """A ``table`` environment with its caption. It needs no package."""
        header, *rows = self._rows(_for_latex, r"\textbf{{{}}}")
        lines = [" & ".join(row) + r" \\" for row in [header, *rows]]
        start = [r"\begin{table}", r"\centering", rf"\caption{{{_for_latex(self.caption)}}}"]
        start.append(rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}")
        body = [r"\hline", lines[0], r"\hline", *lines[1:], r"\hline"]
        return "\n".join([*start, *body, r"\end{tabular}", r"\end{table}"])

    def __repr__(self) -> str:
        return with_remarks(self.to_markdown(), self.remarks, "\n")

    def _repr_html_(self) -> str:
        header, *rows = self._rows(escape, "<b>{}</b>")
        table = pd.DataFrame(rows, columns=header).to_html(escape=False, index=False)
        return table + "".join(
            f"<p>{escape(str(text))}</p>" for text in [self.caption, *self.remarks]
        )

    def _rows(self, as_text: Callable[[str], str], in_bold: str) -> list[list[str]]:
        header, bold = list(self.mean), self.bold.to_numpy()
        texts = [self._column(data) for data in self.mean]
        if self.ranking is not None:
            header.append("mean rank")
            texts.append([f"{rank:.1f}" for rank in self.ranking["mean_rank"]])
            bold = np.column_stack([bold, self.ranking["bold"]])
        rows = [[as_text(str(name)) for name in ["method", *header]]]
        for name, row, marks in zip(self.mean.index, zip(*texts, strict=True), bold, strict=True):
            cells = [as_text(text) for text in row]
            cells = [in_bold.format(c) if mark else c for c, mark in zip(cells, marks, strict=True)]
            rows.append([as_text(str(name)), *cells])
        return rows

    def _column(self, data: object) -> list[str]:
        """Enough decimals for two digits of a typical SD."""
        sds, means = self.sd[data], self.mean[data]
        varying = sds[sds > 1e-12 * means.abs()]
        step = varying.median() if len(varying) else means.abs().max() / 100
        decimals = max(0, 1 - int(np.floor(np.log10(step)))) if step > 0 else 3
        texts = []
        for mean, sd, failed in zip(means, sds, self.failed[data], strict=True):
            text = " ± ".join(f"{x:.{decimals}f}" for x in (mean, sd) if not np.isnan(x)) or "none"
            texts.append(text + (f" ({failed:.0f} failed)" if failed > 0 else ""))
        return texts


def _for_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(text.split()))


def _for_latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))

"""Add up a filled-in sheet, and write the final feedback: make totals SHEET=grades.csv"""

import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from seedlab.reading.sheets import Sheet, read_sheet
from tools.grading.feedback import student_page
from tools.grading.results_folder import CARDS, mark_column, new_folder, write_sheet, write_text


def finish(path: Path) -> Path:
    """Returns a new folder beside the sheet. Nothing is written unless every mark is valid."""
    sheet = read_sheet(path, "feedback")
    if not (path.parent / CARDS).exists():
        raise ValueError(f"Keep {path.name} in the folder that `make grade` wrote, with {CARDS}.")
    cards = json.loads((path.parent / CARDS).read_bytes())
    pages = sheet.cells[sheet.column("feedback")].str.normalize("NFC")  # as `make grade` wrote them
    if not pages.isin(cards).all():
        cause = "is no page of this folder; leave that column as it was, and add no rows."
        raise sheet.problem(str(pages.name), ~pages.isin(cards), cause)
    if pages.duplicated().any():
        raise sheet.problem(str(pages.name), pages.duplicated(), "has two rows; keep one.")
    final = {page: _marked(cards[page], sheet, row) for row, page in pages.items()}

    folder = new_folder(path.parent, "final")
    for page, card in final.items():
        write_text(folder / page, student_page(card))
    write_sheet(folder / "totals.csv", pd.DataFrame(_row(*each) for each in final.items()))
    n_totals = sum("total" in card for card in final.values())
    print(f"Wrote {n_totals} totals to {folder / 'totals.csv'}, and the pages beside it.")
    for page, card in cards.items():
        if page not in final or not card["parts"]:
            reason = card["status"] if page in final else "its row is not in the sheet"
            print(f"No total for {card['file']}: {reason}.")
    return folder


def _marked(card: dict[str, Any], sheet: Sheet, row: Any) -> dict[str, Any]:
    if not card["parts"]:
        return card
    tests = [part for part in card["parts"] if part["kind"] == "code"]
    answers = [part for part in card["parts"] if part["kind"] == "writing"]
    for part in answers:
        part["earned"] = _mark(sheet, row, mark_column(part["id"], part["most"]), part["most"])
        comment = sheet.cells.at[row, sheet.column(f"comment on {part['id']}")]
        part["remark"] = "" if pd.isna(comment) else comment
    code = _mark(sheet, row, "automatic", sum(part["most"] for part in tests))
    writing = sum(part["earned"] for part in answers)
    adjustment = code - sum(part["earned"] for part in tests)
    return card | {
        "code": code,
        "writing": writing,
        "total": code + writing,
        "adjustment": adjustment,
    }


def _mark(sheet: Sheet, row: Any, name: str, most: float) -> float:
    column = sheet.column(name)
    typed = str(sheet.cells.at[row, column]).replace(",", ".")  # no mark is in the thousands
    mark = float(pd.to_numeric(typed, errors="coerce"))
    if not 0 <= mark <= most:
        here = sheet.cells.index.to_series() == row
        raise sheet.problem(column, here, f"is not a mark; type a number from 0 to {most:g}.")
    return mark


def _row(page: str, card: dict[str, Any]) -> dict[str, str]:
    marks = {
        name: f"{card[name]:g}" if name in card else "" for name in ("code", "writing", "total")
    }
    most = sum(part["most"] for part in card["parts"])
    who = {name: card[name] for name in ("student", "platform_id", "status")}
    return who | marks | {"out_of": f"{most:g}" if most else "", "feedback": page}


def main(sheet: str = "") -> None:
    if not sheet:
        sys.exit("Usage: make totals SHEET=grading/1-audit-run-1/grades.csv")
    try:
        finish(Path(sheet).expanduser())
    except (ValueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])

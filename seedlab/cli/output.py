"""What the commands print and draw."""

import io
import json
import re
import sys
from pathlib import Path
from typing import Any

# The package's messages name Python arguments, in backquotes. Here they become flags.
FLAGS = {
    name: "--" + name.replace("_", "-")
    for name in ("by", "categories", "data", "drop", "group", "group_cut", "holdout_ratio", "id")
} | {
    "higher_is_better": "--better",
    "numbers": "--numbers",
    "pool=True": "--pool",
    "row": "--row",
    "spellings='different'": "--spellings different",
    "spellings='same'": "--spellings same",
    "stratify=False": "--task regression",
    "task": "--task",
    "time": "--time",
    "where": "--where",
}


def show(result: object, *, aside: bool = False) -> None:
    text = re.sub(r"`([^`]+)`", lambda quoted: FLAGS.get(quoted[1], quoted[0]), str(result))
    print(text, file=sys.stderr if aside else sys.stdout)


def show_json(content: Any) -> None:
    from seedlab.runs.wording import jsonable  # only now, so that --help is instant

    show(json.dumps(jsonable(content), indent=2))


def draw(path: str, plot: Any, results: dict[str, Any]) -> None:
    from matplotlib import style
    from matplotlib.figure import Figure

    from seedlab.plots.style import STYLE, words

    if len(results) > 12:
        raise ValueError(f"{len(results)} recipes are too many for one figure; leave out --plot.")
    image = io.BytesIO()
    with style.context(STYLE):
        figure = Figure(figsize=(6.4, 3.2 * len(results)))
        panels = figure.subplots(len(results), squeeze=False, sharey=True)[:, 0]
        for ax, (name, result) in zip(panels, results.items(), strict=True):
            plot(result, ax=ax).set_title(words(name))
        figure.savefig(image, format=Path(path).suffix[1:] or "png", dpi=160)
    with open(path, "xb") as file:  # never over an existing file
        file.write(image.getvalue())

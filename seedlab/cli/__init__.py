"""The seedlab command. Only this folder knows how a flag is spelt."""

import warnings
from collections.abc import Sequence
from importlib import import_module

from seedlab.cli.options import parser
from seedlab.cli.output import show


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(arguments))
    name = options.pop("command")
    kind = "score" if name in ("summarize", "compare", "gate", "table") else "bundle"
    command = getattr(import_module(f"seedlab.cli.{kind}_commands"), name)  # slow, so only now
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: show(f"Warning: {message}", aside=True)
            return command(**options)
    except (ValueError, OSError) as error:
        show(f"seedlab: {error}", aside=True)
        return 2
    except MemoryError:
        show("seedlab: out of memory. Free some, or use fewer rows, classes or seeds.", aside=True)
        return 2
    except KeyboardInterrupt:
        show("seedlab: interrupted. Run the same command to carry on.", aside=True)
        return 130

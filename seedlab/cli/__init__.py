"""The seedlab command. Only this folder knows how a flag is spelt."""

import sys
import warnings
from collections.abc import Sequence

from seedlab.cli.options import parser, with_flags


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(arguments))
    from seedlab.cli import commands  # only now, so that --help is instant

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain(f"Warning: {message}")
            return getattr(commands, options.pop("command"))(**options)
    except (ValueError, OSError) as error:
        _complain(f"seedlab: {error}")
        return 2
    except KeyboardInterrupt:
        _complain("seedlab: interrupted. Run the same command to carry on.")
        return 130


def _complain(text: str) -> None:
    print(with_flags(text), file=sys.stderr)

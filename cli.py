"""`slopewise` opens the dashboard, `fit` fits a table and `predict` uses a saved fit."""

import io
import os
import sys

from commands.process import travel_light
from reading.refusal import Question, Refusal


def _explained(refusal: Refusal) -> str:
    if isinstance(refusal, Question):
        ways = " or ".join(f"{each.flag} ({each.label.lower()})" for each in refusal.answers)
        return f"{str(refusal).removesuffix('.')}; add {ways}."
    return f"{str(refusal).removesuffix('.')} ({refusal.flag})." if refusal.flag else str(refusal)


def main(argv: list[str] | None = None) -> int:
    # These load NumPy, which `travel_light` must come before.
    from commands.actions import ACTIONS
    from commands.arguments import build_parser

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        arguments = build_parser().parse_args(argv)
        ACTIONS[arguments.command](arguments)
    except Refusal as refusal:
        print(_explained(refusal), file=sys.stderr)
        return 2
    except BrokenPipeError:
        # A reader such as `head` has all it wants. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def start() -> int:
    """As a process of its own."""
    if sys.argv[1:2] in (["fit"], ["predict"]):
        travel_light()
    return main()


if __name__ == "__main__":
    sys.exit(start())

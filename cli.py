"""`slopewise` opens the dashboard, and `slopewise fit FILE` prints a fit.

Each command imports what it needs when it runs, so that neither waits for the other's libraries.
"""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from reading.limits import MOST_BYTES, check_bytes
from reading.options import DATE_ORDERS, DECIMAL_MARKS, KINDS, SEPARATORS, Options
from reading.refusal import Question, Refusal, quoted


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.")


def _number(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return value

    return number


def _pair(allowed: tuple[str, ...] = ()) -> Callable[[str], tuple[str, str]]:
    def pair(text: str) -> tuple[str, str]:
        column, _, value = text.rpartition("=") if allowed else text.partition("=")
        if not column or not value or (allowed and value not in allowed):
            raise argparse.ArgumentTypeError(f"must be COLUMN={'|'.join(allowed) or 'LEVEL'}")
        return column, value

    return pair


def _separator(text: str) -> str:
    return {"\\t": "tab", **{mark: name for name, mark in SEPARATORS.items()}}.get(text, text)


def _add_fit(fit: Parser) -> None:
    fit.add_argument("file", metavar="FILE", help="a table or a workbook, or - for standard input")
    fit.add_argument("--json", action="store_true", help="print JSON, at full precision")

    add = fit.add_argument_group(
        "model", "A column is its name, or its position from 1."
    ).add_argument
    add("--target", metavar="COLUMN", help="what to predict (default: the last numeric column)")
    add("--features", metavar="COLUMN", nargs="+", action="extend", help="what to predict it from")
    add("--degree", metavar="N", type=int, help="add powers of each numeric feature, up to 10")
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")
    add(
        "--reference",
        dest="references",
        metavar="COLUMN=LEVEL",
        type=_pair(),
        action="append",
        help="a category's reference level (default: its first in order)",
    )

    add = fit.add_argument_group(
        "reading", "Each is worked out from the file unless given."
    ).add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    add("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")
    add("--separator", type=_separator, choices=SEPARATORS)
    add(
        "--header", metavar="LINE", type=_number(int, 0, 1000), help="the line of names; 0 for none"
    )
    add("--decimal", choices=DECIMAL_MARKS, help="the decimal mark in values such as 1,234")
    add("--date-order", choices=DATE_ORDERS, help="the order in dates such as 03/04/2024")
    add("--missing", metavar="VALUE", action="append", help="a value that means missing")
    add(
        "--keep",
        metavar="VALUE",
        action="append",
        help="a value that looks like such a code but is data",
    )
    add(
        "--kind",
        dest="kinds",
        metavar="COLUMN=KIND",
        type=_pair(KINDS),
        action="append",
        help=", ".join(KINDS),
    )
    add("--keep-totals", action="store_true", help="treat rows that look like totals as data")

    add = fit.add_argument_group("descent").add_argument
    add(
        "--learning-rate",
        metavar="X",
        type=_number(float, 1e-300, 1e300),
        help="(default: chosen from the data)",
    )
    add(
        "--iterations",
        metavar="N",
        type=_number(int, 0, 500_000),
        help="(default: until converged)",
    )
    add(
        "--no-standardize",
        "--no-standardise",
        dest="standardise",
        action="store_false",
        help="descend on the raw features",
    )
    add(
        "--random-start",
        dest="seed",
        metavar="SEED",
        type=_number(int, 0, 2**32 - 1),
        help="start from standard normal weights, not zeros",
    )


def _parser() -> Parser:
    parser = Parser(prog="slopewise", description="With no command, open the dashboard.")
    parser.add_argument("--port", metavar="N", type=_number(int, 1, 65_535), help="(default: 8501)")
    parser.add_argument(
        "--host", metavar="ADDRESS", help="where to listen (default: 127.0.0.1, this computer only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(dest="command")
    _add_fit(commands.add_parser("fit", help="fit a table and print the result"))
    return parser


def _settings(kind: Any, arguments: argparse.Namespace) -> Any:
    """A dataclass of settings, from the options that have its fields' names."""
    given = {each.name: getattr(arguments, each.name) for each in fields(kind)}
    return kind(
        **{k: tuple(v) if isinstance(v, list) else v for k, v in given.items() if v is not None}
    )


def _contents(name: str) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(MOST_BYTES + 1)
        check_bytes(Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot open {quoted(name)}: {error.strerror}.") from None


def _fit(arguments: argparse.Namespace) -> None:
    data = _contents(arguments.file)
    from fitting.choices import Choices
    from fitting.model import fit
    from fitting.training import Plan, train
    from reading.table import read_table
    from views import report

    table = read_table(data, _settings(Options, arguments))
    model, plan = fit(table, _settings(Choices, arguments)), _settings(Plan, arguments)
    result = (table, model, plan, train(model, plan))
    if arguments.json:
        print(json.dumps(report.as_json(*result), allow_nan=False), flush=True)
    else:
        print(report.as_text(*result), flush=True)


def _serve(arguments: argparse.Namespace) -> None:
    from ui.serve import serve

    serve(arguments.port, arguments.host, not arguments.no_browser)


def _explained(refusal: Refusal) -> str:
    if isinstance(refusal, Question):
        ways = " or ".join(f"{each.flag} ({each.label.lower()})" for each in refusal.answers)
        return f"{str(refusal).removesuffix('.')}; add {ways}."
    return f"{str(refusal).removesuffix('.')} ({refusal.flag})." if refusal.flag else str(refusal)


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        arguments = _parser().parse_args(argv)
        (_fit if arguments.command == "fit" else _serve)(arguments)
    except Refusal as refusal:
        print(_explained(refusal), file=sys.stderr)
        return 2
    except BrokenPipeError:
        # A reader such as `head` has all it wants. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


if __name__ == "__main__":
    sys.exit(main())

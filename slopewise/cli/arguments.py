"""The command line's options. Each has the name of the setting that it fills."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NoReturn

from core.method import SCHEDULES, Method
from core.optimizers import OPTIMIZERS
from core.problem import CONVENTIONS
from slopewise.reading.omission import parse_spans
from slopewise.reading.options import (
    DATE_ORDERS,
    DECIMAL_MARKS,
    HIDDEN_ROWS,
    KINDS,
    LABEL_CASES,
    SEPARATORS,
    VARIABLES,
    Spans,
)
from slopewise.reading.refusal import Refusal

TABLE = "a table or a workbook, or - for standard input"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.")


def _number(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return value

    return number


def _share(low: float, high: float) -> Callable[[str], float]:
    """0.95, 95 and 95% are the same."""

    def share(text: str) -> float:
        value = float(text.removesuffix("%"))
        value = round(value / 100, 12) if value >= 1 or text.endswith("%") else value
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return share


def _pair(allowed: tuple[str, ...] = ()) -> Callable[[str], tuple[str, str]]:
    def pair(text: str) -> tuple[str, str]:
        column, _, value = text.rpartition("=") if allowed else text.partition("=")
        if not column or not value or (allowed and value not in allowed):
            raise argparse.ArgumentTypeError(f"must be COLUMN={'|'.join(allowed) or 'LEVEL'}")
        return column, value

    return pair


def _lines(text: str) -> Spans:
    try:
        return parse_spans(text)
    except Refusal:
        raise argparse.ArgumentTypeError("must be lines, as in 4,12-15") from None


def _separator(text: str) -> str:
    return {"\\t": "tab", **{mark: name for name, mark in SEPARATORS.items()}}.get(text, text)


def _spelling(text: str) -> str:
    """Adam, conjugate_gradient and SGD name optimizers too."""
    name = text.lower().replace("_", "-").replace(" ", "-")
    return next((key for key, each in OPTIMIZERS.items() if name in each.aliases), name)


def _add_model(fit: Parser) -> None:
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

    add(
        "--exclude",
        metavar="LINES",
        nargs="+",
        action="extend",
        default=[],
        help="leave out the rows on these lines of the file, such as 4 12-15",
    )
    add(
        "--holdout",
        metavar="SHARE",
        type=_share(0.01, 0.9),
        help="keep this share of the rows out of the fit, and test on them",
    )
    add("--holdout-seed", metavar="SEED", type=_number(int, 0, 2**32 - 1), help="(default: 0)")


def _add_reading(command: Parser) -> None:
    add = command.add_argument_group(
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
    add("--label-case", choices=LABEL_CASES, help="ignore it, and NY and ny are one label")
    add("--missing", metavar="VALUE", action="append", help="a value that means missing")
    add("--keep-totals", action="store_true", help="treat rows that look like totals as data")
    for flag, what in (("--keep-lines", "are data"), ("--skip-lines", "are not data")):
        add(
            flag,
            metavar="LINES",
            type=_lines,
            action="extend",
            help=f"such as 4,12-15, which {what}",
        )
    add("--hidden-rows", choices=HIDDEN_ROWS, help="what to do with the rows that a sheet hides")
    add("--variables", choices=VARIABLES, help="whether each variable is a column or a row")
    if command.prog.endswith("predict"):
        return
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


def _add_descent(fit: Parser) -> None:
    add = fit.add_argument_group("descent").add_argument
    add(
        "--optimizer",
        metavar="NAME",
        type=_spelling,
        choices=OPTIMIZERS,
        help=", ".join(OPTIMIZERS),
    )
    add("--momentum", metavar="X", type=_number(float, 0, 0.999), help="(default: 0.9)")
    add("--batch-size", metavar="N", type=_number(int, 1, 10**9), help="(default: every row)")
    add("--shuffle-seed", metavar="SEED", type=_number(int, 0, 2**32 - 1), help="(default: 0)")
    add("--schedule", type=_spelling, choices=SCHEDULES, help="how the learning rate falls")
    add("--loss", choices=CONVENTIONS, help="MSE, half of it, or the sum of squares")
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


def _add_results(fit: Parser) -> None:
    add = fit.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON, at full precision")
    add("--level", metavar="SHARE", type=_share(0.5, 0.9999), help="of intervals (default: 0.95)")
    add("--robust", action="store_true", help="HC3 errors, for rows that differ in their noise")
    add("--save", metavar="MODEL.json", help="save the model, for slopewise predict")
    add("--report", metavar="PAGE.html", help="write a report that opens with no network")
    add("--script", metavar="FILE.py", help="write a NumPy script that repeats the descent")
    add("--coefficients", metavar="FILE.csv", help="write the table of coefficients")
    add("--predictions", metavar="FILE.csv", help="write each row's prediction and residual")
    add("--history", metavar="FILE.csv", help="write the steps of the descent")


def build_parser() -> Parser:
    parser = Parser(prog="slopewise", description="With no command, open the dashboard.")
    parser.add_argument("--port", metavar="N", type=_number(int, 1, 65_535), help="(default: 8501)")
    parser.add_argument(
        "--host", metavar="ADDRESS", help="where to listen (default: 127.0.0.1, this computer only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lessons", metavar="FOLDER", help="add the lesson files in this folder")
    commands = parser.add_subparsers(dest="command")
    fit = commands.add_parser("fit", help="fit a table and print the result")
    fit.add_argument("file", metavar="FILE", help=TABLE)
    for add in (_add_model, _add_reading, _add_descent, _add_results):
        add(fit)
    predict = commands.add_parser("predict", help="print new rows with their predictions, as CSV")
    predict.add_argument("model", metavar="MODEL.json", help="a model from slopewise fit --save")
    predict.add_argument("file", metavar="FILE", help=TABLE)
    predict.add_argument(
        "--level", metavar="SHARE", type=_share(0.5, 0.9999), help="(default: the model's)"
    )
    _add_reading(predict)
    return parser


def settings(kind: Any, arguments: argparse.Namespace) -> Any:
    """A dataclass of settings, from the options that have its fields' names."""
    given = {each.name: getattr(arguments, each.name, None) for each in fields(kind)}
    return kind(
        **{k: tuple(v) if isinstance(v, list) else v for k, v in given.items() if v is not None}
    )


def method_of(arguments: argparse.Namespace) -> Method:
    """An option that the optimizer would ignore is refused."""
    method: Method = settings(Method, arguments)
    ignored = [] if method.kind.has_momentum else ["momentum"]
    ignored += [] if method.kind.has_rate else ["learning_rate", "batch_size", "schedule"]
    if arguments.shuffle_seed is not None and not method.batch_size:
        raise Refusal("A full batch is not shuffled. Give --batch-size too.", "--shuffle-seed")
    for name in ignored:
        if getattr(arguments, name) not in (None, "constant"):
            raise Refusal(
                f"{method.kind.title} has no {name.replace('_', ' ')}. Leave it out, or choose "
                "another optimizer.",
                f"--{name.replace('_', '-')}",
            )
    return method

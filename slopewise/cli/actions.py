"""What each command does. It imports what it needs when it runs, and waits for no other's."""

import argparse
import json
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from slopewise.cli.arguments import build_parser, method_of, settings
from slopewise.cli.files import check_outputs, contents, read_ahead, write_whole
from slopewise.cli.streams import printing, tell
from slopewise.reading.options import Options
from slopewise.reading.refusal import Question, Refusal, quoted

REFUSED = 2
"""The exit status for bad input, and for output that cannot be written."""


def _table_file(data: bytes) -> bytes:
    from slopewise.fitting.predicting import saved

    if saved.FORMAT.encode() in data[:50]:
        raise Refusal("The file is a saved model. Use it with 'slopewise predict MODEL.json FILE'.")
    return data


def _fit(arguments: argparse.Namespace) -> None:
    file = read_ahead(arguments.file)
    from slopewise.fitting.analysis import Analysis
    from slopewise.fitting.choices import Choices
    from slopewise.fitting.inference import Confidence
    from slopewise.fitting.solve import fit
    from slopewise.fitting.training import Plan, Training
    from slopewise.reading.omission import parse_spans
    from slopewise.reading.table import read_table
    from slopewise.views.exports.exports import EXPORTS
    from slopewise.views.text import report

    outputs = {key: name for key in EXPORTS if (name := getattr(arguments, key)) is not None}
    check_outputs(outputs, arguments.file)
    arguments.excluded = parse_spans(" ".join(arguments.exclude))
    arguments.method = method_of(arguments)
    table = read_table(_table_file(file()), settings(Options, arguments))
    model = fit(table, settings(Choices, arguments))
    analysis = Analysis(table, model, settings(Confidence, arguments))
    training = Training(model, settings(Plan, arguments))
    if arguments.json:
        printed = json.dumps(report.as_json(analysis, training), allow_nan=False)
    else:
        printed = report.as_text(analysis, training)
    write_whole((name, EXPORTS[key].make(analysis, training)) for key, name in outputs.items())
    with printing():
        print(printed)
    for key in outputs:
        if note := EXPORTS[key].note(training):
            tell(note, sys.stderr)


def _predict(arguments: argparse.Namespace) -> None:
    from slopewise.fitting.predicting import saved
    from slopewise.fitting.predicting.prediction import predict
    from slopewise.views.exports.spreadsheet import new_rows_csv
    from slopewise.views.text.notes import omission_note

    predictor, _ = saved.loads(contents(arguments.model))
    predictor = replace(predictor, level=arguments.level or predictor.level)
    rows = predictor.read(contents(arguments.file), settings(Options, arguments))
    printed = new_rows_csv(predictor, predict(predictor, rows))
    with printing():
        sys.stdout.buffer.write(printed)
    for omission in rows.skipped:
        tell(omission_note(omission), sys.stderr)


def _serve(arguments: argparse.Namespace) -> None:
    from slopewise.dashboard.serve import check_address, serve

    if arguments.lessons:
        if not Path(arguments.lessons).is_dir():
            raise Refusal(f"There is no folder {quoted(arguments.lessons)}.", "--lessons")
        os.environ["SLOPEWISE_LESSONS"] = str(Path(arguments.lessons).resolve())
    check_address(arguments.port, arguments.host)
    serve(
        arguments.port, arguments.host, not arguments.no_browser, partial(tell, stream=sys.stdout)
    )


ACTIONS = {"fit": _fit, "predict": _predict, None: _serve}


def _explained(refusal: Refusal) -> str:
    if isinstance(refusal, Question):
        ways = " or ".join(f"{each.flag} ({each.label.lower()})" for each in refusal.answers)
        return f"{str(refusal).removesuffix('.')}; add {ways}."
    return f"{str(refusal).removesuffix('.')} ({refusal.flag})." if refusal.flag else str(refusal)


def run(argv: list[str] | None) -> int:
    """Gives the exit status."""
    try:
        # The parser itself prints the answer to --help.
        with printing():
            arguments = build_parser().parse_args(argv)
        ACTIONS[arguments.command](arguments)
    except Refusal as refusal:
        tell(_explained(refusal), sys.stderr)
        return REFUSED
    except BrokenPipeError:
        # A reader such as `head` has all that it wants.
        pass
    return 0

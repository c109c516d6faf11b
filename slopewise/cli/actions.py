"""What each command does. It imports what it needs when it runs, and waits for no other's."""

import argparse
import json
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from slopewise.api.files import check_outputs, contents, read_ahead
from slopewise.api.options import OF_FIT, OF_PREDICT, filled
from slopewise.cli.arguments import PORT, build_parser, settings_of
from slopewise.cli.streams import printing, tell
from slopewise.reading.options import Options
from slopewise.reading.refusal import Question, Refusal, quoted

REFUSED = 2
"""The exit status for bad input, and for output that cannot be written."""


def _fit(arguments: argparse.Namespace) -> None:
    settings = settings_of(arguments, OF_FIT)
    file = read_ahead(arguments.file)
    from slopewise.api.steps import analysis_of, plan_of, table_file, write_exports
    from slopewise.fitting.training import Training
    from slopewise.reading.table import read_table
    from slopewise.views.exports.exports import EXPORTS
    from slopewise.views.text import report

    outputs = {key: name for key in EXPORTS if (name := getattr(arguments, key)) is not None}
    check_outputs(outputs, arguments.file)
    plan, how_to_predict = plan_of(settings), "'slopewise predict MODEL.json FILE'"
    table = read_table(table_file(file(), how_to_predict), filled(Options, settings))
    analysis = analysis_of(table, settings)
    training = Training(analysis.model, plan)
    if arguments.json:
        printed = json.dumps(report.as_json(analysis, training), allow_nan=False)
    else:
        printed = report.as_text(analysis, training)
    notes = write_exports(outputs, analysis, training)
    with printing():
        print(printed)
    for note in notes:
        tell(note, sys.stderr)


def _predict(arguments: argparse.Namespace) -> None:
    from slopewise.fitting.predicting import saved
    from slopewise.fitting.predicting.prediction import predict
    from slopewise.views.exports.spreadsheet import new_rows_csv
    from slopewise.views.text.notes import omission_note

    settings = settings_of(arguments, OF_PREDICT)
    predictor, _ = saved.loads(contents(arguments.model))
    predictor = replace(predictor, level=settings.get("level", predictor.level))
    rows = predictor.read(contents(arguments.file), filled(Options, settings))
    printed = new_rows_csv(predictor, predict(predictor, rows))
    with printing():
        sys.stdout.buffer.write(printed)
    for omission in rows.skipped:
        tell(omission_note(omission), sys.stderr)


def _serve(arguments: argparse.Namespace) -> None:
    from slopewise.dashboard.serve import check_address, serve

    settings_of(arguments, [PORT])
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

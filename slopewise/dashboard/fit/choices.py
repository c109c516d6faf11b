"""The controls that choose the model."""

from functools import partial

import streamlit as st

from slopewise.dashboard import widgets
from slopewise.dashboard.markdown import literal
from slopewise.dashboard.work.source import Source
from slopewise.dashboard.work.workspace import workspace
from slopewise.fitting.choices import MOST_DEGREE, Choices
from slopewise.reading.table import Table


def _set_reference(column: str, level: str) -> None:
    references = dict(workspace().choices.references) | {column: level}
    workspace().choose(references=tuple(references.items()))


def _setter(name: str) -> widgets.OnChange:
    return lambda value: workspace().choose(**{name: value})


def _model_options(table: Table, choices: Choices) -> None:
    widgets.whole_number(
        "degree", "Polynomial degree", (1, MOST_DEGREE), choices.degree, _setter("degree")
    )
    hint = "Without one, the fit goes through the origin."
    widgets.tick("intercept", "Intercept", choices.intercept, _setter("intercept"), help=hint)
    for column in map(table.column, choices.features or ()):
        if column.levels:
            widgets.menu(
                f"reference {column.position}",
                literal(f"Reference level of {column.name}"),
                column.levels,
                dict(choices.references).get(column.name),
                partial(_set_reference, column.name),
                placeholder="The first in order",
            )


def choose_model(source: Source, table: Table) -> None:
    choices = source.named_choices(table)
    targets = [c.name for c in table.columns if c.kind in ("number", "date", "time")]
    features = [c.name for c in table.columns if c.kind != "empty" and c.name != choices.target]

    def set_features(names: tuple[str, ...]) -> None:
        workspace().choose(target=choices.target, features=names)

    widgets.menu("target", "Target", targets, choices.target, _setter("target"), width=160)
    widgets.many("features", "Features", features, choices.features or (), set_features, wrap=False)
    with st.popover("Model"):
        _model_options(table, choices)

"""The controls that choose the model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from fitting.choices import MOST_DEGREE, Choices, first_features, first_target
from reading.table import Table
from ui.markdown import literal
from ui.workspace import bound, workspace


def _named_choices(table: Table) -> Choices:
    """With the first choice of target and features filled in, for the controls to show."""
    choices = workspace().choices_for(table)
    target = table.column(choices.target) if choices.target else first_target(table)
    features = choices.features
    if features is None:
        features = tuple(column.name for column in first_features(table, target)[0])
    return replace(
        choices, target=target.name, features=tuple(f for f in features if f != target.name)
    )


def _set_reference(column: str, level: str) -> None:
    references = dict(workspace().choices.references) | {column: level}
    workspace().choose(references=tuple(references.items()))


def _setter(name: str) -> Callable[[object], None]:
    return lambda value: workspace().choose(**{name: value})


def _model_options(table: Table, choices: Choices) -> None:
    st.number_input(
        "Polynomial degree", 1, MOST_DEGREE, **bound("degree", choices.degree, _setter("degree"))
    )
    st.checkbox(
        "Intercept",
        help="Without one, the fit goes through the origin.",
        **bound("intercept", choices.intercept, _setter("intercept")),
    )
    for column in map(table.column, choices.features or ()):
        if column.levels:
            level = dict(choices.references).get(column.name)
            st.selectbox(
                literal(f"Reference level of {column.name}"),
                column.levels,
                index=None,
                placeholder="The first in order",
                **bound(
                    f"reference {column.position}", level, partial(_set_reference, column.name)
                ),
            )


def choose_model(table: Table) -> Choices:
    choices = _named_choices(table)
    targets = [c.name for c in table.columns if c.kind in ("number", "date", "time")]
    if choices.target not in targets:
        targets.append(str(choices.target))
    st.selectbox("Target", targets, width=190, **bound("target", choices.target, _setter("target")))
    st.multiselect(
        "Features",
        [c.name for c in table.columns if c.kind != "empty" and c.name != choices.target]
        + [name for name in choices.features or () if table.column(name).kind == "empty"],
        wrap=False,
        **bound(
            "features",
            list(choices.features or ()),
            lambda names: workspace().choose(target=choices.target, features=tuple(names)),
        ),
    )
    with st.popover("Model"):
        _model_options(table, choices)
    # A first choice is left to the fit, which then says what it passed over.
    return (
        choices
        if workspace().choices_for(table).features is not None
        else replace(choices, features=None)
    )

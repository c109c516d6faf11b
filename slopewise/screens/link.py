"""A page's settings live in its URL, and a drag in progress lies on top.

The keys of its table are the URL's parameters. Shared links depend on them and on their defaults.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import streamlit as st

from slopewise.dashboard.markdown import literal
from slopewise.screens import opening_view, settings
from slopewise.screens.settings import Table, Values
from slopewise.stage.exchange import Request, Sharing
from slopewise.stage.payload import Link

Errors = dict[str, str]


@dataclass(frozen=True)
class Rules:
    table: Table
    read: Callable[[Values, Values], tuple[Values, Errors]]
    """Some settings with the valid ones of a link laid over them, and what was wrong."""
    change: Callable[[Values, Values], tuple[Values, Errors]]
    """Likewise for an input, which may move other settings with it."""
    implied: Callable[[Values], Collection[str]]
    """The keys whose values follow from the others, and stay out of a link."""
    fixed: dict[str, str] = field(default_factory=dict)
    """Parameters that every link has."""

    def query(self, values: Values) -> dict[str, str]:
        return self.fixed | {
            key: settings.written(values[key])
            for key, setting in self.table.items()
            if values[key] != setting.default and key not in self.implied(values)
        }


@dataclass(frozen=True)
class Settings:
    values: Values
    settled: Values
    """As they were before any drag in progress. The charts hold still around these."""
    errors: Errors = field(default_factory=dict)
    """What was wrong with the last thing typed."""
    sharing: Sharing | None = None


def _save(query: dict[str, str]) -> None:
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def restore_link(page: str) -> None:
    """A visit to another page clears the URL."""
    if st.session_state.pop("has arrived", False) and not st.query_params:
        _save(st.session_state.get(f"{page} link", {}))


def resolved(rules: Rules, query: Values, request: Request) -> tuple[Settings, Errors]:
    """A link's settings with a request laid over them, and what is wrong with the link."""
    saved, wrong = rules.read(settings.defaults(rules.table), query)
    opening, misplaced = opening_view.read(query)
    wrong |= misplaced
    values, errors = rules.change(saved, request.values) if request.values else (saved, {})
    if request.values and request.settled:
        saved, wrong = values, {}
    return Settings(values, saved, errors, Sharing(Link(rules.query(saved)), opening)), wrong


def linked_settings(
    page: str, rules: Rules, request: Request, known: Errors | None = None
) -> Settings:
    """Read the URL, apply the stage's request, and write the URL back once the input settles.

    `known` holds faults that were already found in the URL.
    """
    restore_link(page)
    query = st.query_params.to_dict() if request.query is None else request.query
    current, wrong = resolved(rules, query, request)
    st.session_state[f"{page} link"] = link = rules.query(current.settled)
    if request.query is not None or (request.values and request.settled):
        _save(link)
    else:
        wrong |= known or {}
    # The slot is always there, so that the stage keeps its place in the page and stays mounted.
    slot = st.empty()
    if wrong:
        usual = {key: settings.written(each.default) for key, each in rules.table.items()}
        complaints = (
            f"The link’s {key} is not valid. {error} Using the default"
            + (f", {text}." if (text := usual.get(key)) else ".")
            for key, error in sorted(wrong.items())
        )
        slot.warning("  \n".join(map(literal, complaints)))
    return current

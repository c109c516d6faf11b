"""Explore and Compare in a notebook. Their keywords are the parameters of their URLs."""

from difflib import get_close_matches
from typing import Any

from slopewise.notebook.screen_widget import ScreenWidget
from slopewise.reading.refusal import Refusal
from slopewise.screens import explore as explore_screen
from slopewise.screens import opening_view, settings
from slopewise.screens.compare import race, race_settings
from slopewise.screens.context import SINGLE_USER
from slopewise.screens.link import Rules


def _refusal(keyword: str, message: str) -> Refusal:
    refusal = Refusal(f"{keyword}: {message}")
    refusal.keyword = keyword
    return refusal


def _query(rules: Rules, parameters: dict[str, Any]) -> dict[str, str]:
    """A page opens in spite of a bad parameter in its link. A call must not."""
    known = [*rules.table, *opening_view.TABLE]
    for keyword in parameters:
        if keyword not in known:
            if similar := get_close_matches(keyword, known, n=1, cutoff=0.8):
                raise _refusal(keyword, f"There is no such keyword. Did you mean {similar[0]}?")
            raise _refusal(keyword, f"There is no such keyword. Use one of {', '.join(known)}.")
    query = {key: str(value) for key, value in parameters.items() if value is not None}
    errors = rules.read(settings.defaults(rules.table), query)[1] | opening_view.read(query)[1]
    for keyword in query:
        if keyword in errors:
            raise _refusal(keyword, errors[keyword])
    return query


def explore(**parameters: Any) -> ScreenWidget:
    rules = explore_screen.RULES
    return ScreenWidget("explore", explore_screen.respond, rules.table, _query(rules, parameters))


def compare(**parameters: Any) -> ScreenWidget:
    if isinstance(parameters.get("runs"), list | tuple):
        parameters["runs"] = ",".join(map(str, parameters["runs"]))
    rules = race_settings.rules(SINGLE_USER)
    query = _query(rules, parameters)
    if query.get("data") == "own":
        raise _refusal(
            "data", "In a notebook the race is on made-up data. For your table, use fit.descend."
        )
    return ScreenWidget("compare", race.respond, rules.table, query)

"""The stage as one Streamlit component that stays mounted. `bridge.js` is the browser's half."""

from collections.abc import Callable

import streamlit as st

from slopewise.dashboard.assets import asset_folder
from slopewise.stage.exchange import Request, ScreenUpdate, Sharing, answer, request_from
from slopewise.stage.payload import Chart

# Streamlit sends a component's code again with every update, so this only names the real module.
LOADER = """
const bridge = import(new URL("{folder}/bridge.js", document.baseURI));
export default async (component) => (await bridge).render(component);
"""


def take_request(key: str) -> Request:
    """The request of the stage with this key. Its values are given out until it is answered."""
    request = request_from((st.session_state.get(key) or {}).get("request"))
    return Request(request.id) if request.id == st.session_state.get(f"{key} answered") else request


def show_stage(
    key: str, request: Request, update: ScreenUpdate, sharing: Sharing | None = None
) -> None:
    component = st.components.v2.component(
        "slopewise_stage", js=LOADER.format(folder=asset_folder()), isolate_styles=False
    )
    state = component(
        key=key, data=answer(request, update, sharing), on_request_change=lambda: None
    )
    st.session_state[f"{key} answered"] = held = request_from(state.get("request")).id
    if held != request.id:
        # A request from before a restart shows only now. It may have been carried out already, so
        # it is not again, but the stage may be waiting for its answer.
        st.rerun()


def show_board(key: str, depends_on: object, make: Callable[[], list[Chart]]) -> None:
    """Still charts. What is picked on them comes through `take_request`."""
    show_stage(key, take_request(key), ScreenUpdate((depends_on, make), replay_on=depends_on))

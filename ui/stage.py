"""The stage as one Streamlit component that stays mounted. `bridge.js` is the browser's half."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from stage.payload import Chart, Control, Motion, encode
from ui.routes import asset_folder

# Streamlit sends a component's code again with every update, so this only names the real module.
LOADER = """
const bridge = import(new URL("{folder}/bridge.js", document.baseURI));
export default async (component) => (await bridge).render(component);
"""


@dataclass(frozen=True)
class Request:
    """What the stage asked for. Its values come from a browser, and are not yet checked."""

    id: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    settled: bool = True
    """False while a drag goes on."""
    has: dict[str, Any] = field(default_factory=dict)
    """The fingerprints of the scene and the motion that the stage already holds."""


@dataclass(frozen=True)
class Act:
    """The scene and the motion each come as what it depends on, and a function that makes it.

    One that the stage already holds is neither made nor sent.
    """

    scene: tuple[object, Callable[[], list[Chart]]]
    motion: tuple[object, Callable[[], Motion]]
    controls: list[Control]
    replay_on: object = None
    """When this changes, the run plays from its start. Otherwise the playback keeps its place."""


def take_request(key: str) -> Request:
    """The request of the stage with this key. Its values are given out until it is answered."""
    sent = (st.session_state.get(key) or {}).get("request")
    if not isinstance(sent, dict):
        return Request()
    name, values, has = str(sent.get("id")), sent.get("values"), sent.get("has")
    is_answered = name == st.session_state.get(f"{key} answered")
    if is_answered or not isinstance(values, dict) or not isinstance(has, dict):
        return Request(name)
    return Request(name, values, bool(sent.get("settled")), has)


def _fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _show(
    key: str,
    request: Request,
    parts: dict[str, tuple[object, Callable[[], object]]],
    controls: list[Control],
    replay_on: object,
) -> None:
    message: dict[str, Any] = {"answers": request.id, "controls": controls}
    message["prints"] = {"replay": _fingerprint(replay_on)}
    for name, (depends_on, make) in parts.items():
        fingerprint = _fingerprint((parts["scene"][0], depends_on))
        message["prints"][name] = fingerprint
        if request.has.get(name) != fingerprint:
            message[name] = make()
    component = st.components.v2.component(
        "slopewise_stage", js=LOADER.format(folder=asset_folder()), isolate_styles=False
    )
    component(key=key, data=encode(message).encode(), on_request_change=lambda: None)
    st.session_state[f"{key} answered"] = request.id


def show_stage(key: str, request: Request, act: Act) -> None:
    _show(key, request, {"scene": act.scene, "motion": act.motion}, act.controls, act.replay_on)


def show_board(key: str, depends_on: object, make: Callable[[], list[Chart]]) -> None:
    """Still charts. What is picked on them comes through `take_request`."""
    _show(key, take_request(key), {"scene": (depends_on, make)}, [], depends_on)

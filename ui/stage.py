"""The stage as one Streamlit component that stays mounted. `bridge.js` is the browser's half."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from stage.payload import Chart, Control, Link, Motion, Panel, Pose, encode
from stage.standalone import embedded, standalone_page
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
    panel: Panel | None = None
    link_note: str = ""
    plays: bool = True
    """Otherwise a new run waits at its start."""


@dataclass(frozen=True)
class Sharing:
    link: Link
    pose: Pose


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
    replay_on: object,
    **more: object,
) -> None:
    message: dict[str, Any] = {"answers": request.id, **more}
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


def show_stage(key: str, request: Request, act: Act, sharing: Sharing | None = None) -> None:
    """With no `sharing`, the stage has no link."""
    file = None
    if scheme := request.values.get("offline"):
        body = embedded(act.scene[1](), act.motion[1]())
        file = {
            "name": "run.html",
            "text": standalone_page("Slopewise", body, is_light=scheme == "light"),
        }
    _show(
        key,
        request,
        {"scene": act.scene, "motion": act.motion},
        act.replay_on,
        controls=act.controls,
        panel=act.panel,
        plays=act.plays,
        link=sharing and replace(sharing.link, note=act.link_note),
        pose=sharing and sharing.pose,
        file=file,
    )


def show_board(key: str, depends_on: object, make: Callable[[], list[Chart]]) -> None:
    """Still charts. What is picked on them comes through `take_request`."""
    _show(key, take_request(key), {"scene": (depends_on, make)}, depends_on)

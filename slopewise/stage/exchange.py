"""The stage's requests and their answers. `exchange.js` is the browser's half."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from slopewise.stage.payload import Chart, Control, Link, Motion, Panel, Pose, encode
from slopewise.stage.standalone import embedded, standalone_page

MOST_VALUES, MOST_TEXT = 100, 30_000


@dataclass(frozen=True)
class Request:
    """What the stage asked for. Its values come from a browser, and are not yet checked."""

    id: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    settled: bool = True
    """False while a drag goes on."""
    has: dict[str, Any] = field(default_factory=dict)
    """The fingerprints of the scene and the motion that the stage already holds."""
    query: dict[str, Any] | None = None
    """The link that its values change, where the stage knows that better than the URL does."""


@dataclass(frozen=True)
class ScreenUpdate:
    """The scene and the motion each come as what it depends on, and a function that makes it.

    One that the stage already holds is neither made nor sent.
    """

    scene: tuple[object, Callable[[], list[Chart]]]
    motion: tuple[object, Callable[[], Motion]] | None = None
    """None for a board."""
    controls: list[Control] = field(default_factory=list)
    replay_on: object = None
    """When this changes, the run plays from its start. Otherwise the playback keeps its place."""
    panel: Panel | None = None
    link_note: str = ""
    plays: bool = True
    """Otherwise a new run waits at its start."""
    route: str | None = None
    """Where its requests are answered with no rerun."""
    unmergeable_inputs: tuple[str, ...] = ()
    """Inputs that change what others mean, such as the chosen run. They keep their turn."""


@dataclass(frozen=True)
class Sharing:
    link: Link
    pose: Pose


def _plain_values(sent: object) -> dict[str, Any] | None:
    """A browser may send anything, of any size."""
    if not isinstance(sent, dict) or len(sent) > MOST_VALUES:
        return None
    is_plain = all(isinstance(value, str | int | float) for value in sent.values())
    return sent if is_plain and sum(len(f"{k}{v}") for k, v in sent.items()) <= MOST_TEXT else None


def request_from(sent: object) -> Request:
    if not isinstance(sent, dict):
        return Request()
    name = str(sent.get("id"))[:40]
    values, has, query = (_plain_values(sent.get(key)) for key in ("values", "has", "query"))
    if values is None or has is None:
        return Request(name)
    return Request(name, values, bool(sent.get("settled")), has, query)


def _fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def answer(request: Request, update: ScreenUpdate, sharing: Sharing | None = None) -> bytes:
    """With no `sharing`, the stage has no link."""
    message: dict[str, Any] = {
        "answers": request.id,
        "prints": {"replay": _fingerprint(update.replay_on)},
        "link": sharing and replace(sharing.link, note=update.link_note),
        "pose": sharing and sharing.pose,
        **{
            name: getattr(update, name)
            for name in ("controls", "panel", "plays", "route", "unmergeable_inputs")
        },
    }
    for name, part in {"scene": update.scene, "motion": update.motion}.items():
        if part:
            message["prints"][name] = _fingerprint((update.scene[0], part[0]))
            if request.has.get(name) != message["prints"][name]:
                message[name] = part[1]()
    if update.motion and request.values.get("offline"):
        scene = [chart.without_handles() for chart in update.scene[1]()]
        body = embedded(scene, update.motion[1](), update.panel)
        page = standalone_page("Slopewise", body)
        message["file"] = {"name": "run.html", "text": page}
    return encode(message).encode()

"""How a run's path is drawn. In a race each has a lane: a colour, and a dash that repeats it."""

from collections.abc import Mapping
from dataclasses import dataclass

from slopewise.stage.payload import Json, Track
from slopewise.views.charts import look


@dataclass(frozen=True)
class Lane:
    index: int
    colour: str
    dash: str = ""
    dash_name: str = "solid"
    """The nearest of the few that Plotly has in 3D."""
    is_only_run: bool = False

    def column(self, name: str) -> str:
        return f"{name} of {self.index}" if self.index else name

    def line(self, width: float) -> Json:
        return {"color": self.colour, "width": width} | ({"dash": self.dash} if self.dash else {})

    @property
    def solid_line(self) -> Json:
        return {"color": self.colour, "width": 6 if self.is_only_run else 5, "dash": self.dash_name}


SINGLE_RUN = Lane(0, look.PATH, is_only_run=True)
DASHES = {
    "7px,3px": "dash",
    "2px,2px": "dot",
    "9px,2px,2px,2px": "longdashdot",
    "4px,5px": "longdash",
    "6px,2px,2px,2px,2px,2px": "dashdot",
}
RACE = [
    Lane(0, look.PATH),
    *(Lane(at, f"var(--lane-{at})", *dash) for at, dash in enumerate(DASHES.items(), 1)),
]


def path_tracks(
    lane: Lane, names: Mapping[str, str], hover: str, *, dots: bool = False
) -> list[Track]:
    """The path so far and its head, after the faint rest of it for a run that is alone.

    A `z` column makes it 3D. The hover text ends with the loss.
    """
    solid, columns = "z" in names, {key: lane.column(name) for key, name in names.items()}
    kind, colour = "scatter3d" if solid else "scatter", lane.colour
    path = {
        "type": kind,
        "name": "Path",
        "mode": "lines+markers" if dots and lane.is_only_run and not solid else "lines",
        "line": lane.solid_line if solid else lane.line(2),
        # The canvas paints these lengths, whatever name Plotly has for them.
        "meta": {"dash": lane.dash},
        "marker": {"color": colour, "size": 4.5},
        "hovertemplate": f"Step %{{customdata:,}}<br>{hover} %{{text:.6~g}}<extra></extra>",
    }
    faint = look.decoration(
        "lines", type=kind, line={"color": colour, "width": 2 if solid else 1}, opacity=0.6
    )
    dot = (
        {"color": colour, "size": 6}
        if solid
        else {"color": colour, "size": 9, "line": look.OUTLINE}
    )
    details = {"customdata": lane.column("step"), "text": lane.column("loss")}
    ahead = [Track(faint, columns, "ahead")] if lane.is_only_run else []
    return [
        *ahead,
        Track(path, columns | details, "behind"),
        Track(look.decoration("markers", type=kind, marker=dot), columns, "now"),
    ]

"""The two bands around a fitted line, which answer two different questions."""

import numpy as np

from core import Array
from slopewise.fitting.uncertainty import PredictedValues
from slopewise.stage.payload import Json, Key
from slopewise.views.charts import look
from slopewise.views.text.numbers import percent


def band_traces(x: Array, estimates: PredictedValues) -> list[Json]:
    def band(name: str, margins: Array, line: Json) -> Json:
        around = np.concatenate([estimates.values - margins, (estimates.values + margins)[::-1]])
        shape = {"x": np.concatenate([x, x[::-1]]), "y": around, "line": line}
        return look.decoration("lines", name=name, fill="toself", fillcolor=look.BAND, **shape)

    edge = {"color": look.MUTED, "width": 1, "dash": "dot"}
    return [
        band("Prediction band", estimates.prediction, edge),
        band("Confidence band", estimates.confidence, {"color": look.MUTED, "width": 0.5}),
    ]


def band_keys(level: float) -> list[Key]:
    return [
        Key(f"{percent(level)} confidence (mean)", "band", look.MUTED),
        Key("prediction (new point)", "edged", look.MUTED),
    ]

"""The baseline: Explore's four charts done the ordinary way, with `st.slider`, `st.plotly_chart`
and vectorised NumPy. It shares no code with Slopewise, and caches what a careful author would."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

Array = NDArray[np.float64]


@st.cache_data
def data(
    slope: float, intercept: float, noise: float
) -> tuple[Array, Array, list[dict[str, Array]]]:
    random = np.random.RandomState(42)
    x = random.uniform(-10, 10, 200)
    y = slope * x + intercept + random.normal(0, noise, 200)
    grids = []
    # The same sizes as Slopewise's surface and contour map.
    for size in (60, 81):
        slopes, intercepts = slope + np.linspace(-4, 4, size), intercept + np.linspace(-9, 9, size)
        errors = y - (slopes[None, :, None] * x + intercepts[:, None, None])
        grids.append({"x": slopes, "y": intercepts, "z": np.mean(errors**2, axis=-1)})
    return x, y, grids


st.set_page_config(layout="wide")
slope = st.sidebar.slider("True slope", -10.0, 10.0, 3.5, 0.1)
intercept = st.sidebar.slider("True intercept", -50.0, 50.0, 7.0, 0.5)
noise = st.sidebar.slider("Noise", 0.0, 20.0, 4.0, 0.1)
rate = st.sidebar.slider("Learning rate", 0.001, 0.03, 0.01, 0.0005, format="%.4f")
iterations = st.sidebar.slider("Iterations", 1, 10_000, 500)

x, y, (surface, contours) = data(slope, intercept, noise)
w, b, history = 0.0, 0.0, []
for _ in range(iterations + 1):
    errors = w * x + b - y
    history.append((w, b, errors @ errors / len(x)))
    w, b = w - rate * 2 * (errors @ x) / len(x), b - rate * 2 * errors.mean()
ws, bs, losses = np.array(history).T

ends, fitted = np.array([-10.0, 10.0]), ws[-1] * x + bs[-1]
residuals = np.column_stack([y, fitted, np.full_like(y, np.nan)]).ravel()
figures = [
    [
        go.Scatter(x=x, y=y, mode="markers"),
        go.Scatter(x=ends, y=slope * ends + intercept, mode="lines"),
        go.Scatter(x=ends, y=np.polyval(np.polyfit(x, y, 1), ends), mode="lines"),
        go.Scatter(x=x.repeat(3), y=residuals, mode="lines"),
        go.Scatter(x=ends, y=ws[-1] * ends + bs[-1], mode="lines"),
    ],
    [go.Scatter(x=np.arange(len(losses)), y=losses, mode="lines")],
    [
        go.Surface(surface, showscale=False),
        go.Scatter3d(x=ws, y=bs, z=losses, mode="lines"),
    ],
    [
        go.Contour(contours, z=np.log10(contours["z"]), ncontours=12),
        go.Scatter(x=ws, y=bs, mode="lines+markers"),
    ],
]
for index, column in enumerate([*st.columns(2), *st.columns(2)]):
    layout = {"margin": {"l": 0, "r": 0, "t": 0, "b": 0}, "showlegend": False, "height": 268}
    column.plotly_chart(go.Figure(figures[index], layout), key=f"chart {index}")

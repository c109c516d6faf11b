"""The notebook host, with no browser. `browser/test_jupyter.py` has it in JupyterLab."""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest

import slopewise

ROOT = Path(__file__).parents[1]


def replies_to(widget, request):
    """Give the widget a message as its channel does, and collect what it sends."""
    replies = []
    widget.send = replies.append
    widget.comm.handle_msg(
        {"content": {"data": {"method": "custom", "content": request}}, "buffers": []}
    )
    return replies


@pytest.mark.parametrize(
    ("screen", "keyword", "value", "advice"),
    [
        ("explore", "lr", -1, "must be a number from"),
        ("explore", "lr", True, "must be a number from"),
        ("explore", "lr", [0, 2], "must be a number from"),
        ("explore", "noise", float("nan"), "from 0 to 20"),
        ("explore", "iterations", 2.5, "a whole number"),
        ("explore", "x_min", 10, "apart"),
        ("explore", "step", -1, "a whole number"),
        ("explore", "standardize", True, "Did you mean standardise?"),
        ("explore", "learning_rate", 0.1, " lr,"),
        ("compare", "runs", "plain,adan", "such as plain:0.01,adam"),
        ("compare", "runs", [], "one to six runs"),
        ("compare", "data", "own", "fit.descend"),
    ],
)
def test_a_bad_keyword_is_refused_by_name(screen, keyword, value, advice):
    with pytest.raises(slopewise.Refusal, match=f"^{keyword}: .*{re.escape(advice)}") as caught:
        getattr(slopewise, screen)(**{keyword: value})
    assert caught.value.keyword == keyword


def test_a_widgets_text_is_its_call_and_its_verdict():
    widget = slopewise.explore(lr=np.float64(0.03), points=np.int64(200), bands=True, seed=None)
    call, verdict = repr(widget).splitlines()
    assert call == "slopewise.explore(lr=0.03, points=200, bands=True)"
    assert re.search(r"diverged.*below 0\.0288", verdict)
    call, winner, verdict = repr(slopewise.compare(runs=["plain", "adam"], run=2)).splitlines()
    assert call == "slopewise.compare(runs='plain,adam', run=2)"
    assert winner.startswith("Adam arrives first")
    assert verdict.startswith("Run 2, Adam.")


def test_a_new_view_opens_at_the_last_settled_input():
    widget = slopewise.explore(noise=2)
    drag = {"id": "a", "values": {"lr": 0.03}, "has": {}, "query": {"noise": "2"}}
    replies_to(widget, drag | {"settled": True})
    replies_to(widget, drag | {"values": {"lr": 0.5}, "settled": False})
    (reply,) = replies_to(widget, {"id": "b", "values": {}, "has": {}, "settled": True})
    assert json.loads(reply["answer"])["link"]["query"] == {"noise": "2", "lr": "0.03"}


def test_without_anywidget_a_fit_still_shows_and_a_widget_says_what_to_install():
    script = """
import sys
sys.modules["anywidget"] = None
import slopewise
assert "<iframe" in slopewise.fit({"x": [1, 2, 3], "y": [2, 4, 7]})._repr_html_()
slopewise.explore()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert "pip install anywidget" in done.stderr.splitlines()[-1]


def test_an_output_stays_small_however_many_rows_there_are():
    x = np.random.default_rng(0).normal(size=(3, 200_000))
    fit = slopewise.fit({"a": x[0], "b": x[1], "y": x.sum(axis=0)})
    assert len(fit._repr_html_()) < 2_200_000
    assert len(fit.descend()._repr_html_()) < 2_600_000


def test_a_run_that_cannot_be_drawn_says_why():
    x = np.linspace(2000, 2020, 40)
    fit = slopewise.fit({"x": x, "y": np.sin(x)}, degree=9)
    html = fit.descend(standardize=False, iterations=5)._repr_html_()
    assert "<iframe" not in html
    assert "Standardise the features to see it." in html


def test_the_example_is_stored_with_no_outputs():
    example = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    nbformat.validate(example)
    assert [cell.outputs for cell in example.cells if cell.cell_type == "code"] == [[]] * 7

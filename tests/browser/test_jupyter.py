"""Fits, runs and widgets in a real JupyterLab. `visit` fails a test on any outside request."""

import re
import shutil

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import Notebook, jupyter_lab
from tests.browser.rig import ROOT, VIEWPORT

FIT, RUN, EXPLORE, COMPARE = 1, 3, 5, 6
"""Among the example's cells of code."""
LIGHT_PANEL, DARK_PANEL = "rgb(244, 246, 250)", "rgb(22, 27, 39)"
SCROLLING = """html => [html, ...html.querySelectorAll(".sw-root, .sw-root *")]
  .filter((part) => part === html || getComputedStyle(part).overflowY === "auto")
  .filter((part) => part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth)
  .map((part) => part.className || part.tagName)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture
def run_notebook(lab, visit):
    def run(name):
        notebook = Notebook(visit(lab.address(name), viewport=VIEWPORT).page)
        notebook.run_all()
        return notebook

    return run


def expect_all_in_view(output):
    """Nothing in the frame scrolls, and the frame is no taller than its content."""
    output.show().rest()
    frame = output.element.element_handle().content_frame()
    frame.wait_for_function(f"!({SCROLLING})(document.documentElement).length")
    frame.wait_for_function("innerHeight - document.querySelector('main').offsetHeight < 3")


def expect_panel(output, colour):
    expect(output.plot("fit").locator(".main-svg").first).to_have_css("background-color", colour)


def expect_axis_title_under_the_chart(output):
    chart, title = output.plot("fit"), output.plot("fit").locator(".xtitle")
    expect(title).to_be_visible()
    box, title_box = chart.bounding_box(), title.bounding_box()
    assert title_box["y"] > box["y"] + 0.8 * box["height"]


def textbook_line(rate, steps):
    """The equation that Explore's readout must reach on its default data."""
    random = np.random.RandomState(42)
    x = random.uniform(-10, 10, 200)
    y = 3.5 * x + 7 + random.normal(0, 4, 200)
    slope = intercept = 0.0
    for _ in range(steps):
        errors = slope * x + intercept - y
        slope -= rate * 2 * np.mean(errors * x)
        intercept -= rate * 2 * np.mean(errors)
    return f"y = {slope:.4f}x + {intercept:.4f}"


def test_the_example_runs_and_once_saved_needs_no_kernel(lab, run_notebook):
    shutil.copy(ROOT / "docs/example.ipynb", lab.folder)
    random = np.random.RandomState(1)
    area = random.uniform(25, 120, 80).round()
    slope, _ = np.polyfit(area, 300 + 12 * area + random.normal(0, 90, 80).round(), 1)
    notebook = run_notebook("example.ipynb")
    race = notebook.output(COMPARE)
    expect(race.readout.get_by_role("button")).to_have_text(
        [re.compile("Plain"), re.compile("Adam")]
    )
    race.text("More settings").click()
    expect_all_in_view(race)
    notebook.command("docmanager:save")

    shutil.copy(lab.folder / "example.ipynb", lab.folder / "saved.ipynb")
    notebook.open_without_kernel("saved.ipynb")
    fit = notebook.output(FIT)
    expect(notebook.text(FIT).get_by_role("table", name="Coefficients")).to_contain_text(
        f"{slope:.8g}"
    )
    expect(fit.plot("fit").locator(".point")).to_have_count(80)
    expect_panel(fit, LIGHT_PANEL)
    expect(notebook.text(FIT).get_by_text("trust the notebook")).to_be_hidden()
    run = notebook.output(RUN)
    run.expect_step(300)
    expect(run.readout).to_contain_text(f"rent = {slope:.4f} × area")
    run.button("Restart").click()
    expect(run.stage).to_have_attribute("data-step", re.compile(r"^(?!0$|300$)"))
    expect_all_in_view(run.finish())
    notebook.text(EXPLORE).scroll_into_view_if_needed()
    expect(notebook.text(EXPLORE)).to_contain_text("slopewise.explore(lr=0.02)\nConverged")

    # The fit is out of sight while the theme changes.
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect_panel(fit.show(), DARK_PANEL)
    expect_axis_title_under_the_chart(fit)
    notebook.page.set_viewport_size({"width": 1100, "height": 768})
    expect_all_in_view(run)
    expect_panel(run, DARK_PANEL)


def test_names_stay_text_and_a_notebook_that_is_not_trusted_shows_its_words(lab, run_notebook):
    feature, target = '$a <img src=x onerror="b">', "</script></iframe>c$"
    table = {feature: [1, 2, 3, 4], target: [3, 5, 8, 9]}
    lab.write(
        "names.ipynb", f"import slopewise\nfit = slopewise.fit({table})\nfit", "fit.descend()"
    )
    notebook = run_notebook("names.ipynb")
    expect(notebook.output(0).plot("fit").locator(".xtitle")).to_have_text(feature)
    expect(notebook.output(1).readout).to_contain_text(f"{target} = 2.1000 × {feature}")
    equation = f"[{target}] = 1 + 2.1 * [{feature}]"
    expect(notebook.text(0)).to_contain_text(equation)
    expect(notebook.panel.locator(".jp-OutputArea :is(img, mjx-container)")).to_have_count(0)
    notebook.command("docmanager:save")

    # Jupyter trusts a notebook only as this user last saved it.
    changed = nbformat.read(lab.folder / "names.ipynb", as_version=4)
    changed.cells[0].source += "\n"
    nbformat.write(changed, lab.folder / "foreign.ipynb")
    notebook.open_without_kernel("foreign.ipynb")
    for cell, words in [(0, equation), (0, "R²"), (1, "Converged"), (1, "trust the notebook")]:
        expect(notebook.text(cell).get_by_text(words).first).to_be_visible()
    expect(notebook.panel.locator("iframe")).to_have_count(0)
    assert sum(map(len, notebook.panel.locator(".jp-OutputArea").all_text_contents())) < 3000


def test_widgets_give_the_right_numbers_and_keep_to_themselves(lab, run_notebook):
    lab.write(
        "widgets.ipynb",
        "import slopewise\nfirst = slopewise.explore(lr=0.02, iterations=30)\nfirst",
        "slopewise.explore()",
        "import ipywidgets\nipywidgets.HBox([first])",
    )
    notebook = run_notebook("widgets.ipynb")
    second = notebook.output(1)
    expect(second.readout).to_contain_text("y = 3.4844x + 7.2644")
    first = notebook.output(0)
    expect(first.readout).to_contain_text(textbook_line(0.02, 30))
    again = notebook.output(2)
    expect(again.readout).to_contain_text(textbook_line(0.02, 30))

    with first.show().new_run():
        first.slider("Learning rate").click(position={"x": 70, "y": 8})
    rate = float(first.box("Learning rate").input_value())
    assert rate < 0.01
    expect(first.readout).to_contain_text(textbook_line(rate, 30))
    expect(notebook.text(0)).to_contain_text(f"slopewise.explore(lr={rate}, iterations=30)")
    expect(notebook.text(0)).to_contain_text(first.verdict.inner_text())
    expect(again.show().readout).to_contain_text(textbook_line(rate, 30))
    assert again.element.bounding_box()["width"] > 800
    again.slider("Iterations").press("ArrowRight")
    expect(first.show().readout).to_contain_text(textbook_line(rate, 31))

    # B plays on the stage, and adds a cell in JupyterLab.
    first.slider("Step").press("Home")
    first.expect_step(0)
    first.slider("Step").press("b")
    first.expect_step(31)
    expect(notebook.cells).to_have_count(3)
    first.rest().slider("Step").press("Home")
    second.show().rest().expect_step(500)
    expect(second.readout).to_contain_text("y = 3.4844x + 7.2644")
    notebook.select(1)
    notebook.page.keyboard.press("b")
    expect(notebook.cells).to_have_count(4)
    first.show().rest().expect_step(0)
    assert notebook.page.evaluate("[typeof Plotly, document.querySelector('.sw-root')]") == [
        "undefined",
        None,
    ]

    first.text("Share").click()
    expect(first.button("Copy link")).to_have_count(0)
    with notebook.page.expect_download() as download:
        first.button("Offline page").click()
    assert download.value.suggested_filename == "slopewise-run.html"

    notebook.run(0)
    expect(notebook.output(0).readout).to_contain_text(textbook_line(0.02, 30))
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    first.show().slider("Noise").press("ArrowRight")
    expect(notebook.text(0).get_by_text("run this cell again")).to_be_visible()

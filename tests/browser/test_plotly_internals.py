"""Without a private name of plotly.js, the stage is slower and still right.

A name is taken away by making `plotly-internals.js` ask for one that plotly.js does not have.
"""

import os
import re

import pytest
from playwright.sync_api import expect

from slopewise.stage.assets import MODULES
from tests.browser.driver import share_near
from tests.browser.test_stage import CHARTS, painted_and_native, stage  # noqa: F401

INTERNALS = "charts/plotly-internals.js"
GROUPS = [
    "_fullLayout _fullData nsewdrag",
    "_offset scatterlayer getCamera linePlot _lines estimateScale drawPick",
    "_length dataScale traces redraw",
]
"""Most names of a group are still asked for once the others are gone."""
OTHERS = "_scene _size glplot cameraParams projection view model scatterPlot add remove surface"
OTHERS += " axes shader dispose uid"
EACH_ALONE = " ".join([*GROUPS, OTHERS]).split()
"""Tested in place of the groups when EVERY_PLOTLY_NAME is set, as after an upgrade of Plotly."""
COUNT_REDRAWS = """() => {
  window.redraws = 0;
  for (const plot of document.querySelectorAll(".js-plotly-plot")) {
    plot.on("plotly_react", () => window.redraws++);
  }
}"""


def without(names):
    source = MODULES[INTERNALS].read_text("utf-8")
    for name in names.split():
        source, count = re.subn(rf"\b{name}\b", f"{name}Missing", source)
        assert count, name
    return source


def test_with_every_name_the_layers_move_with_no_redraw_by_plotly(stage):  # noqa: F811
    driver = stage(solid=True).finish()
    driver.page.evaluate(COUNT_REDRAWS)
    driver.plot("surface").hover()
    driver.page.mouse.down()
    for step in (3, 40):
        driver.slider("Step").fill(str(step))
        driver.expect_step(step)
    assert driver.page.evaluate("redraws") == 0
    driver.page.mouse.up()
    assert driver.rest().page.evaluate("redraws") == len(CHARTS)


@pytest.mark.parametrize("names", EACH_ALONE if "EVERY_PLOTLY_NAME" in os.environ else GROUPS)
def test_without_some_names_the_charts_move_turn_and_are_saved(
    stage,  # noqa: F811
    names,
    monkeypatch,
    tmp_path,
):
    (tmp_path / "internals.js").write_text(without(names), "utf-8")
    monkeypatch.setitem(MODULES, INTERNALS, tmp_path / "internals.js")
    driver = stage(steps=200, rate=0.025, log_loss=True, solid=True).finish()
    surface, eye = driver.plot("surface"), "plot => plot.layout.scene.camera.eye"
    first_eye = surface.evaluate(eye)
    # Plotly ignores a drag of the camera for half a second after it draws.
    driver.page.wait_for_timeout(600)
    driver.drag(surface, (0.5, 0.3), (0.45, 0.45))
    surface.press("Shift+ArrowLeft")
    turned_eye = driver.rest().plot("surface").evaluate(eye)
    assert abs(turned_eye["z"] - first_eye["z"]) > 0.1

    for moving, resting in painted_and_native(driver, CHARTS):
        assert share_near(moving, resting) > 0.93
        assert share_near(resting, moving) > 0.93
    assert surface.evaluate(eye) == pytest.approx(turned_eye)

    driver.page.get_by_text("Share", exact=True).click()
    with driver.page.expect_download() as download:
        driver.button("Picture: Contour map").click()
    saved = driver.path_pixels_in(download.value.path().read_bytes())
    # The picture has three times the screen's resolution.
    assert saved.sum() > 5 * driver.path_pixels("contour").sum()


def test_without_the_private_layout_a_handle_is_still_on_its_point(visit, url):
    driver, source = visit(f"{url}/?iterations=20", locale="en-GB").finish(), without("_fullLayout")
    handle = driver.page.locator("[data-chart=contour] .sw-handle")
    place = handle.bounding_box()
    driver.page.route(
        f"**/{INTERNALS}", lambda route: route.fulfill(body=source, content_type="text/javascript")
    )
    with driver.page.expect_response(lambda got: got.url.endswith(INTERNALS)) as response:
        driver.page.reload()
    assert response.value.text() == source
    driver.finish()
    assert handle.bounding_box() == pytest.approx(place, abs=0.5)
    driver.drag(handle, (0.5, 0.5), (4, -2))
    expect(driver.page).to_have_url(re.compile("start=typed"))

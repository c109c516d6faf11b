import re
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

SLIDERS = ["True slope", "True intercept", "Noise", "Learning rate", "Iterations", "Step"]
VIEW = "p => p.layout.scene ? p._fullLayout.scene._scene.getCamera().eye : p.layout.xaxis.range"


def test_the_defaults_give_the_reference_run_on_one_dark_screen(visit, url):
    driver = visit(url, solid=True, playing=True)
    expect(driver.button("Pause")).to_be_visible()
    driver.finish()
    expect(driver.readout).to_contain_text("y = 3.4844x + 7.2644")
    expect(driver.readout.get_by_role("row", name="MSE")).to_contain_text("14.9412")
    expect(driver.verdict).to_contain_text("Converged")
    parts = [*map(driver.slider, SLIDERS), *map(driver.plot, ["fit", "loss", "surface", "contour"])]
    for part in [*parts, driver.readout, driver.readout.locator("math").last]:
        # The browser rounds a panel's edge to a whole pixel before it takes this share.
        expect(part).to_be_in_viewport(ratio=0.99)
    assert driver.page.locator(".sw-side").evaluate(
        "side => side.scrollHeight == side.clientHeight"
    )
    expect(driver.stage.get_by_role("slider")).to_have_count(len(SLIDERS))
    expect(driver.stage.get_by_role("textbox")).to_have_count(5)
    expect(driver.stage.get_by_role("checkbox")).to_have_count(0)


def test_a_diverged_run_names_the_limit_and_one_click_mends_it(visit, url):
    driver = visit(url).finish()
    window = driver.plot("contour").evaluate(VIEW)
    driver.type("Learning rate", "0,03")
    expect(driver.verdict).to_contain_text(re.compile(r"diverged.*below 0\.0288\."))
    assert driver.rest().plot("contour").evaluate(VIEW) == window
    assert not re.search("nan|inf|undefined", driver.stage.inner_text(), re.IGNORECASE)
    driver.button("Use rate 0.022").click()
    expect(driver.verdict).to_contain_text("Converged")
    expect(driver.page).to_have_url(f"{url}/?lr=0.022")
    driver.page.get_by_role("link", name="Fit your data").click()
    expect(driver.stage).to_have_count(0)
    driver.page.get_by_role("link", name="Explore").click()
    expect(driver.page).to_have_url(f"{url}/?lr=0.022")


@pytest.mark.parametrize(("name", "key"), [("Learning rate", "lr"), ("Iterations", "iterations")])
def test_a_slider_redraws_while_it_is_held_and_only_its_end_reaches_the_url(visit, url, name, key):
    driver = visit(f"{url}/?iterations=2000").finish()
    frames = []
    driver.page.on("response", lambda response: frames.append(response))
    with driver.new_run():
        driver.drag(driver.slider(name), (0.3, 0.5), (0.0, 0.5), release=False)
    expect(driver.verdict).to_contain_text("Unfinished")
    assert driver.page.url == f"{url}/?iterations=2000"
    driver.page.mouse.up()
    expect(driver.page).to_have_url(re.compile(rf"{key}=(0\.0001|1)\b"))
    frames = [each.body() for each in frames if each.request.method == "POST"]
    assert any(b'"motion":{' in frame for frame in frames)
    assert not any(b'"scene":[' in frame for frame in frames)


def test_every_setting_comes_back_from_the_url(visit, url):
    driver = visit(url).finish()
    driver.page.get_by_text("More settings").click()
    typed = {"Noise": "0", "True slope": "-2", "True intercept": "12.5", "Iterations": "10,000"}
    typed |= {
        "Number of points": "100000",
        "Seed": "7",
        "x from": "3",
        "x to": "-1",
        "Start slope": "4",
    }
    for name, text in typed.items():
        driver.type(name, text)
    driver.page.get_by_text("The charts").click()
    for name in ("Log axis", "Equal axes"):
        driver.page.get_by_label(name).check()
    expect(driver.page).to_have_url(re.compile("equal_axes"))
    expect(driver.readout).to_contain_text("y = -2.0000x + 12.5000")

    again = visit(driver.page.url).finish()
    again.page.get_by_text("More settings").click()
    for name, text in typed.items():
        expect(again.page.get_by_role("textbox", name=name)).to_have_value(text.replace(",", ""))
    assert again.readout.inner_text() == driver.readout.inner_text()
    expect(again.stage).to_contain_text("a sample of 1,000; fitted on all 100,000")
    assert again.plot("loss").evaluate("p => p.layout.yaxis.type") == "log"
    across, up = again.plot("contour").evaluate(
        "p => [p._fullLayout.xaxis._m, p._fullLayout.yaxis._m]"
    )
    assert across == pytest.approx(-up, rel=1e-3)


def test_a_wrong_value_is_named_and_not_used(visit, url):
    driver = visit(f"{url}/?lr=![a](http://127.0.0.1:9/a)&points=1&slope=nan&noise=4").finish()
    warning = driver.page.get_by_test_id("warnings")
    for words in ["lr is not valid", "![a](http", "points is not valid", "default, 200", "“nan”"]:
        expect(warning).to_contain_text(words)
    expect(warning.locator("img, a")).to_have_count(0)
    expect(driver.readout).to_contain_text("y = 3.4844x + 7.2644")
    driver.type("Iterations", "20000")
    expect(driver.stage).to_contain_text("Iterations must be a whole number from 1 to 10,000")
    expect(driver.slider("Iterations")).to_have_value("500")
    expect(warning).to_be_hidden()


def test_the_path_follows_a_dragged_start_in_a_window_that_holds_still(visit, url):
    driver = visit(url).finish()
    window, handle = (
        driver.plot("contour").evaluate(VIEW),
        driver.page.locator("button.sw-handle:visible"),
    )
    with driver.new_run():
        driver.drag(handle, (0.5, 0.5), (11, -5), release=False)
    driver.page.mouse.up()
    expect(driver.page).to_have_url(re.compile("start=typed"))
    slope = float(re.search(r"start_slope=([\d.]+)", driver.page.url)[1])
    start = driver.rest().plot("contour").evaluate("p => p.data.find(t => t.name == 'Path').x[0]")
    assert 4 < slope == pytest.approx(start)
    assert driver.plot("contour").evaluate(VIEW) == window
    with driver.new_run():
        handle.press("ArrowLeft")
    driver.expect_step(500)


def test_the_camera_and_every_zoom_survive_playback_and_sliders(visit, url):
    driver, charts = visit(url, solid=True).finish(), ["fit", "loss", "surface", "contour"]

    def views():
        return [driver.rest().plot(chart).evaluate(VIEW) for chart in charts]

    first = views()
    for chart in charts:
        driver.drag(driver.plot(chart), (0.3, 0.2), (0.6, 0.6))
    moved = views()
    assert all(now != before for now, before in zip(moved, first, strict=True))
    driver.button("Restart").click()
    for name in ("True slope", "Iterations", "Learning rate"):
        with driver.new_run():
            driver.slider(name).press("PageUp")
    driver.finish()
    for now, before in zip(views(), moved, strict=True):
        assert now == pytest.approx(before, abs=1e-3)
    driver.plot("surface").dblclick()
    assert views()[2] == pytest.approx(first[2])
    driver.plot("loss").dblclick()
    driver.page.wait_for_function(
        "document.querySelector('[data-chart=loss] .js-plotly-plot').layout.xaxis.range[1] > 1000"
    )


def test_the_server_listens_on_loopback_only(url):
    port = urlsplit(url).port
    socket.create_connection(("127.0.0.1", port)).close()
    with pytest.raises(OSError, match=r"refused|timed out"):
        socket.create_connection(("127.0.0.2", port), timeout=2)

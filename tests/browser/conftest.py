import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Driver
from tests.browser.rig import ROOT, VIEWPORT, launch, serving, streamlit_run

expect.set_options(timeout=20_000)
NO_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, ...more);
  };
}"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def url():
    with serving(streamlit_run(ROOT / "app.py")) as address:
        yield address


@pytest.fixture(scope="session")
def warm_context(browser):
    """Its cache spares each test the loading of Streamlit and plotly.js."""
    return browser.new_context(viewport=VIEWPORT)


@pytest.fixture
def visit(browser, warm_context):
    """Open an address in a new session. Any script error or outside request fails the test.

    WebGL and playback in software are most of a test's time. So a page has WebGL only if `solid`
    asks for it, and opens on the finished run unless `playing` does.
    """
    pages, faults = [], []

    def open_page(address, solid=False, playing=False, **options):
        own_context = {"viewport": VIEWPORT} | options
        page = browser.new_page(**own_context) if options else warm_context.new_page()
        page.emulate_media(reduced_motion="no-preference" if playing else "reduce")
        if not solid:
            page.add_init_script(NO_WEBGL)
        pages.append(page)
        own = ("/".join(address.split("/")[:3]) + "/", "data:", "blob:")

        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Component Error" in line.text and faults.append(line.text))
        page.goto(address)
        return Driver(page)

    yield open_page
    for page in pages:
        page.close()
    assert not faults

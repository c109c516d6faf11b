import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Driver
from tests.browser.rig import ROOT, VIEWPORT, launch, serving, streamlit_run

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def url():
    with serving(streamlit_run(ROOT / "app.py")) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. Any script error or outside request fails the test."""
    contexts, faults = [], []

    def open_page(address, **options):
        contexts.append(browser.new_context(**{"viewport": VIEWPORT} | options))
        page = contexts[-1].new_page()
        own = ("/".join(address.split("/")[:3]) + "/", "data:", "blob:")

        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Component Error" in line.text and faults.append(line.text))
        page.goto(address)
        return Driver(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults

"""Whether memory is level: after much use, against after as much again."""

import random
from collections.abc import Callable, Iterator
from contextlib import closing

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.classroom import PAGES, our_input
from benchmarks.results import Result
from benchmarks.student import Student
from tests.browser.rig import ROOT, VIEWPORT, launch, serving, streamlit_run

CHANGES, VISITORS, SWITCHES = 1000, 200, 50
LEVEL = 0.9
COUNT_CONTEXTS = """{
  const { getContext } = HTMLCanvasElement.prototype;
  window.contexts = [];
  HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    const made = getContext.call(this, kind, ...more);
    const isNew = made && !contexts.some((each) => each.deref() === made);
    if (isNew && kind.includes("webgl")) contexts.push(new WeakRef(made));
    return made;
  };
}"""
CHANGE = """async (count) => {
  const stage = document.querySelector("[data-testid=stage]");
  for (let i = 0; i < count; i++) {
    const name = i % 20 ? "Learning rate" : "Noise", before = stage.dataset.run;
    const slider = document.querySelector(`input[aria-label="${name}"]`);
    slider.valueAsNumber = i % 20 ? -2 - (i % 20) / 50 : 1 + ((i / 20) % 2) + i / 100 % 5;
    for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
    while (stage.dataset.run === before) await new Promise(requestAnimationFrame);
  }
}"""


def _twice(
    what: str, work: Callable[[], object], size: Callable[[], float], unit: str = "MB"
) -> Result:
    work()
    before = size()
    work()
    return Result(what, size(), before, unit, LEVEL)


def _server_megabytes() -> float:
    (server,) = (each for each in psutil.Process().children() if "streamlit" in each.cmdline())
    return server.memory_info().rss / 2**20


def _use(url: str, visitors: int, changes: int, chance: random.Random) -> None:
    for number in range(visitors):
        with closing(Student(url, PAGES[number % len(PAGES)])) as student:
            for _ in range(changes):
                our_input(student, number, chance)


def _collected(page: Page) -> float:
    """The megabytes of the page's heap, once its garbage is gone."""
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    usage = session.send("Runtime.getHeapUsage")
    return (usage["usedSize"] + usage["backingStorageSize"]) / 2**20


def _switch(page: Page) -> None:
    for count in range(SWITCHES // 2):
        page.get_by_role("link", name="Explore" if count % 2 else "Compare").click()
        page.get_by_role(
            "slider" if count % 2 else "combobox", name="Noise" if count % 2 else "Race"
        ).wait_for()
        page.wait_for_selector("[data-chart=surface] canvas")


def live_contexts(page: Page) -> float:
    """Counted with no help from the garbage collector."""
    return page.evaluate(
        "contexts.filter((each) => each.deref()?.isContextLost() === false).length"
    )


def contexts_left(page: Page) -> Result:
    before = live_contexts(page)
    for _ in range(2):
        _switch(page)
        page.get_by_role("link", name="Fit your data").click()
    page.get_by_role("link", name="Explore").click()
    page.wait_for_selector("[data-resting=true]")
    what = f"WebGL contexts after {SWITCHES} page switches, against before"
    return Result(what, live_contexts(page), before, "alive", 1)


def measure() -> Iterator[Result]:
    chance = random.Random(0)
    with serving(streamlit_run(ROOT / "app.py")) as url:
        what = f"server's memory after {CHANGES:,} more changes"
        yield _twice(what, lambda: _use(url, 5, CHANGES // 5, chance), _server_megabytes)
        what = f"server's memory after {VISITORS} more visitors"
        yield _twice(what, lambda: _use(url, VISITORS, 1, chance), _server_megabytes)
        with sync_playwright() as playwright, closing(launch(playwright)) as browser:
            page = browser.new_page(viewport=VIEWPORT, reduced_motion="reduce")
            page.add_init_script(COUNT_CONTEXTS)
            page.goto(url)
            page.wait_for_selector("[data-run]")
            what = f"browser's heap after {CHANGES:,} more changes"
            yield _twice(what, lambda: page.evaluate(CHANGE, CHANGES), lambda: _collected(page))
            yield contexts_left(page)

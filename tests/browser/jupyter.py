"""A real JupyterLab, as a test uses it."""

import json
import secrets
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser.driver import Driver
from tests.browser.rig import ROOT, serving

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--log-level=ERROR",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port_retries=0",
    "--LabApp.expose_app_in_browser=True",
    # Each of these three would make an outside request.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
}
OWN_FOLDERS = [
    "IPYTHONDIR",
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
]
# Jupyter's own widget manager throws in any notebook that has no kernel.
IGNORE_WIDGET_MANAGER = """addEventListener("unhandledrejection", (event) => {
  if (event.reason.stack?.includes("/jupyterlab-manager/")) event.preventDefault();
})"""


@dataclass(frozen=True)
class Server:
    folder: Path
    url: str
    token: str

    def address(self, name):
        return f"{self.url}/lab/tree/{name}?reset&token={self.token}"

    def write(self, name, *sources):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)


@contextmanager
def jupyter_lab(home):
    """It reads and writes only inside `home`, so the user's own settings play no part."""
    folder, token = home / "notebooks", secrets.token_hex()
    folder.mkdir()
    for name, values in SETTINGS.items():
        path = home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    variables = [f"{name}={home / name}" for name in OWN_FOLDERS]
    variables += [f"PYTHONPATH={ROOT}", f"JUPYTER_TOKEN={token}"]
    # If it finds Node.js, it spends seconds on checking its own build.
    variables.append(f"PATH={Path(sys.executable).parent}")
    command = ["env", *variables, sys.executable, "-m", "jupyterlab", *OPTIONS]
    with serving([*command, f"--notebook-dir={folder}", "--port"], health="api") as url:
        yield Server(folder, url, token)


class Output(Driver):
    """The stage or the board in one frame of a notebook."""

    def __init__(self, element):
        self.element = element
        super().__init__(element.content_frame)

    def show(self):
        """A browser paints no frame that is out of sight."""
        self.element.evaluate("frame => frame.scrollIntoView({block: 'center'})")
        return self

    def current(self, found):
        return found

    def frames(self, count=2):
        for _ in range(count):
            self.page.locator("html").evaluate("() => new Promise(requestAnimationFrame)")


class Notebook:
    """The only one that is open."""

    def __init__(self, page):
        self.page = page
        self.panel = page.locator(".jp-NotebookPanel")
        self.cells = self.panel.locator(".jp-CodeCell")
        expect(self.cells.first).to_be_visible(timeout=60_000)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async (command) => void (await jupyterapp.commands.execute(...command))",
            [name, arguments],
        )

    def run_all(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        self.command("notebook:run-all-cells")
        assert self.panel.locator("[data-mime-type$=stderr]").all_text_contents() == []

    def open_without_kernel(self, name):
        self.command("application:close-all")
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.evaluate(IGNORE_WIDGET_MANAGER)
        no_kernel = {"shouldStart": False, "canStart": False}
        self.command("docmanager:open", path=name, kernelPreference=no_kernel)
        self.page.evaluate("jupyterapp.shell.currentWidget.context.ready")
        assert self.page.evaluate(
            "(({context}) => [context.path, context.sessionContext.session])"
            "(jupyterapp.shell.currentWidget)"
        ) == [name, None]

    def select(self, cell):
        self.cells.nth(cell).locator(".jp-InputPrompt").click()

    def run(self, cell):
        self.select(cell)
        self.command("notebook:run-cell")

    def text(self, cell):
        return self.cells.nth(cell).locator(".jp-OutputArea")

    def output(self, cell, index=0):
        return Output(self.cells.nth(cell).locator("iframe").nth(index)).show()

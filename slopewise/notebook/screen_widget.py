"""A widget that carries a stage's requests to a screen. `widget.js` is the browser's half."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from slopewise.notebook.frame import FOLDER, frame_source
from slopewise.screens import settings
from slopewise.stage.exchange import Request, request_from

try:
    from anywidget import AnyWidget
    from IPython.display import DisplayHandle, display
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        "Live sliders need anywidget, which is in Slopewise's extra 'notebook'. "
        "Run 'pip install anywidget', then reload the notebook's page.",
        name=missing.name,
    ) from None

WITHOUT_KERNEL = "The sliders need a running notebook. Run this cell to see them."
FAILED = "Slopewise could not make that change. Try another value, or run this cell again."


class ScreenWidget(AnyWidget):
    """All its views show the same settings. Its text is their call and their verdict.

    It has no synced traits, since a notebook stores those and keeps them after a cell is run again.
    """

    _esm = (FOLDER / "widget.js").read_text("utf-8")

    def __init__(
        self,
        name: str,
        respond: Callable[[Request], bytes],
        table: settings.Table,
        query: dict[str, str],
    ) -> None:
        self._name, self._respond, self._table, self._query = name, respond, table, query
        self._verdict = ""
        self._text_output = DisplayHandle()
        self._keep_verdict(json.loads(respond(Request(query=query))))
        super().__init__(layout={"width": "100%", "padding": "0 8px 0 0"})
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        values = settings.read(self._table, self._query)[0]
        keywords = ", ".join(f"{key}={values[key]!r}" for key in self._query if key in values)
        return f"slopewise.{self._name}({keywords})\n{self._verdict}"

    def _ipython_display_(self) -> None:
        # The text is an output of its own. With no kernel, JupyterLab shows an error in place of a
        # widget, and not the widget's text.
        widget, metadata = self._repr_mimebundle_() or ({}, {})
        display(widget | {"text/plain": WITHOUT_KERNEL}, metadata=metadata, raw=True)
        self._text_output.display({"text/plain": repr(self)}, raw=True)

    def _keep_verdict(self, answer: dict[str, Any]) -> None:
        """An answer has no motion if the stage already has it from an earlier one."""
        if motion := answer.get("motion"):
            outcome = motion["outcome"]
            # A race's headline begins with which run arrived first.
            self._verdict = "\n".join([*outcome["headline"][:1], outcome["sentence"]])

    def _receive(self, _widget: object, content: dict[str, Any], _buffers: object) -> None:
        if content.get("wants") == "page":
            self.send({"id": content["id"], "page": frame_source()})
            return
        request = request_from(content)
        if request.query is None:
            request = replace(request, query=self._query)
        try:
            text = self._respond(request).decode()
        except Exception:
            self.send({"id": request.id, "failure": FAILED})
            raise
        self.send({"id": request.id, "answer": text})
        answer = json.loads(text)
        self._keep_verdict(answer)
        if request.values and request.settled and answer["link"]["query"] != self._query:
            self._query = answer["link"]["query"]
            self.send({"id": request.id, "query": self._query})
            self._text_output.update({"text/plain": repr(self)}, raw=True)

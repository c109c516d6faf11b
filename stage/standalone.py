"""The stage as one HTML page that plays from a file, with no server and no network."""

import base64
import html
import json

from stage.assets import MODULES, PLOTLY, STYLESHEET
from stage.payload import Chart, Motion, encode


def _data_url(source: str) -> str:
    # A module in a data URL has no folder, so its neighbours are named through the import map.
    source = source.replace(' from "./', ' from "stage/')
    return "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()


def standalone_page(title: str, scene: list[Chart], motion: Motion) -> str:
    imports = {f"stage/{path.name}": _data_url(path.read_text("utf-8")) for path in MODULES}
    # With no "<" in it, no text in the message can close its script element.
    message = encode({"scene": scene, "motion": motion}).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<style>html {{ color-scheme: dark }} body {{ margin: 12px }} {STYLESHEET.read_text("utf-8")}</style>
<script>{PLOTLY.read_text("utf-8")}</script>
<script type="importmap">{json.dumps({"imports": imports})}</script>
<script type="application/json" id="message">{message}</script>
<main></main>
<script type="module">
import {{ decode }} from "stage/payload.js";
import {{ mount }} from "stage/stage.js";
mount(document.querySelector("main"), decode(document.getElementById("message").textContent));
</script>
</html>
"""

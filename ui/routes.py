"""What the server answers beside Streamlit's own routes: the stage's files, and the first page."""

import gzip
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from stage.assets import MODULES, PLOTLY, STYLESHEET

# Each has the path that it has in the checkout, so that its imports resolve in both places.
ASSETS = {f"stage/static/{path.name}": path for path in [*MODULES, STYLESHEET]}
ASSETS |= {"ui/bridge.js": Path(__file__).with_name("bridge.js"), "ui/plotly.min.js": PLOTLY}

# With a light and a dark theme, Streamlit follows the system and has no setting for a default.
# This makes the menu's choice "Dark" for a visitor who has not yet made one.
DARK_BY_DEFAULT = """<script>
localStorage[`stActiveTheme-${location.pathname}-v2`] ??= '"Dark"';
</script>"""


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, ASSETS.values()))).hexdigest()[:12]


def asset_folder() -> str:
    """Its name changes with any of the files, so a browser may keep them for good."""
    return f"./slopewise/{_version()}/ui"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(ASSETS[name].read_bytes(), compresslevel=4)


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ASSETS:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_compressed(name), headers=headers, media_type=kind)


def _first_page(_: Request) -> Response:
    page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    folder = asset_folder()
    preloads = f'<link rel="preload" as="script" href="{folder}/plotly.min.js">' + "".join(
        f'<link rel="modulepreload" href="{folder}/../{name}">'
        for name, path in ASSETS.items()
        if path not in (PLOTLY, STYLESHEET)
    )
    page = page.replace("</head>", f"{DARK_BY_DEFAULT}{preloads}</head>")
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


def routes(page_paths: list[str]) -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = [Route(f"{base}/{path}", _first_page) for path in page_paths]
    return [Route(base + "/slopewise/{version}/{name:path}", _asset), *pages]

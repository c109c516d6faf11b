"""What the server answers beside Streamlit's own routes: the stage's files, and the first page."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from stage.assets import MODULES, PLOTLY, stylesheet

# Each has the path that it has in the checkout, so that its imports resolve in both places.
SCRIPTS = {f"stage/static/{path.name}": path for path in MODULES}
SCRIPTS |= {"ui/bridge.js": Path(__file__).with_name("bridge.js")}
ASSETS: dict[str, Callable[[], bytes]] = {name: path.read_bytes for name, path in SCRIPTS.items()}
ASSETS |= {"ui/plotly.min.js": PLOTLY.read_bytes, "ui/stage.css": lambda: stylesheet().encode()}

# Streamlit follows the system's theme, has no setting for a default, and keeps a choice for each
# address apart. This makes it "Dark" until the visitor chooses, and then that choice on every page.
DARK_BY_DEFAULT = """<script>{
const own = `stActiveTheme-${location.pathname}-v2`, store = Storage.prototype.setItem;
localStorage[own] = localStorage.slopewiseTheme ?? localStorage[own] ?? '"Dark"';
Storage.prototype.setItem = function (key, value) {
  if (key.startsWith("stActiveTheme")) store.call(this, "slopewiseTheme", value);
  store.call(this, key, value);
};
}</script>"""


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(read() for read in ASSETS.values())).hexdigest()[:12]


def asset_folder() -> str:
    """Its name changes with any of the files, so a browser may keep them for good."""
    return f"./slopewise/{_version()}/ui"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(ASSETS[name](), compresslevel=4)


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
        f'<link rel="modulepreload" href="{folder}/../{name}">' for name in SCRIPTS
    )
    page = page.replace("</head>", f"{DARK_BY_DEFAULT}{preloads}</head>")
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


def routes(page_paths: list[str]) -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = [Route(f"{base}/{path}", _first_page) for path in page_paths]
    return [Route(base + "/slopewise/{version}/{name:path}", _asset), *pages]

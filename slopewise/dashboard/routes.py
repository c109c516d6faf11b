"""What the server answers beside Streamlit's own routes: files, the first page, Explore's input."""

import json

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from slopewise.dashboard import patches, reconnect, visits
from slopewise.dashboard.assets import ASSETS, SCRIPTS, asset_folder, compressed
from slopewise.screens import explore
from slopewise.stage.exchange import MOST_TEXT, request_from


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ASSETS:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(compressed(name), headers=headers, media_type=kind)


async def _explore(request: Request) -> Response:
    """Another site cannot post JSON here without leave, which is never given."""
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > 3 * MOST_TEXT:
            return Response(status_code=413)
    try:
        asked = request_from(json.loads(body))
    except (ValueError, RecursionError):
        return Response(status_code=400)
    # On one machine, compressing an answer only makes it later.
    is_local = request.url.hostname in ("127.0.0.1", "localhost")
    return Response(
        await run_in_threadpool(explore.respond, asked),
        headers={"Content-Encoding": "identity"} if is_local else None,
        media_type="application/json",
    )


def _leave(request: Request) -> Response:
    visits.leave(request.path_params["token"])
    return Response(status_code=204)


def _first_page(_: Request) -> Response:
    folder = asset_folder()
    preloads = f'<link rel="preload" as="script" href="{folder}/plotly.min.js">' + "".join(
        f'<link rel="modulepreload" href="{folder}/../{name}">' for name in SCRIPTS
    )
    page = patches.index_html().replace("</head>", f"{preloads}</head>")
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


def routes(page_paths: list[str]) -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = [Route(f"{base}/{path}", _first_page) for path in page_paths]
    direct = Route(f"{base}/{explore.ROUTE}", _explore, methods=["POST"])
    leave = Route(f"{base}/{reconnect.LEAVE_ROUTE}/{{token}}", _leave, methods=["POST"])
    return [direct, leave, Route(base + "/slopewise/{version}/{name:path}", _asset), *pages]

"""What the server answers beside Streamlit's own routes: files, the first page and inputs."""

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from slopewise.dashboard import inputs, patches, reconnect, visits
from slopewise.dashboard.assets import ASSETS, SCRIPTS, asset_folder, compressed


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ASSETS:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(compressed(name), headers=headers, media_type=kind)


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
    direct = Route(f"{base}/{inputs.ROUTE}/{{screen}}", inputs.take_input, methods=["POST"])
    leave = Route(f"{base}/{reconnect.LEAVE_ROUTE}/{{token}}", _leave, methods=["POST"])
    return [direct, leave, Route(base + "/slopewise/{version}/{name:path}", _asset), *pages]

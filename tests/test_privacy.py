"""What the server keeps off the disk and off the network, once `app.py` has been loaded."""

import asyncio
import socket
import tempfile
from types import SimpleNamespace

import pytest
import requests
from starlette.requests import Request
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

import app  # noqa: F401
from slopewise.dashboard import serve
from slopewise.reading.limits import MEGABYTE, MOST_BYTES

LOCAL_ADDRESS, PUBLIC_ADDRESS = "192.0.2.7", "203.0.113.9"
"""Both are reserved for examples."""


def parsed_upload(megabytes):
    """The bytes of a file of sevens, read from a request as Streamlit's upload route reads them."""
    start = b'--end\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
    chunks = [start, *[b"7" * MEGABYTE] * megabytes, b"\r\n--end--\r\n"]
    headers = [(b"content-type", b"multipart/form-data; boundary=end")]
    received = []

    async def receive():
        return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}

    async def parse():
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            received.append(await form["file"].read())

    # Not as the task's result, which asyncio would turn into text.
    asyncio.run(parse())
    return received.pop()


@pytest.fixture
def outside_requests(monkeypatch):
    """The URLs that were asked for. A stand-in answers them, and no socket can connect."""
    asked = []

    def get(url, **_):
        asked.append(url)
        return SimpleNamespace(text=PUBLIC_ADDRESS)

    def refuse(*address, **_):
        pytest.fail(f"The network was used: {address}")

    monkeypatch.setattr(requests, "get", get)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(net_util, "_internal_ip", LOCAL_ADDRESS)
    return asked


def test_the_largest_allowed_upload_touches_no_temporary_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(FileNotFoundError), tempfile.SpooledTemporaryFile() as file:
        file.rollover()
    data = parsed_upload(config.get_option("server.maxUploadSize"))
    assert (data.count(b"7"), len(data)) == (MOST_BYTES, MOST_BYTES)


def test_another_sites_connection_is_refused_with_no_outside_request(outside_requests):
    assert is_url_from_allowed_origins(f"http://{LOCAL_ADDRESS}")
    assert not is_url_from_allowed_origins(f"http://{PUBLIC_ADDRESS}")
    assert outside_requests == []


def test_the_configuration_allows_only_this_computer_and_reports_nothing():
    assert config.get_option("server.allowedHosts") == ["127.0.0.1", "localhost"]
    assert config.get_option("client.showErrorDetails") == "none"
    assert not config.get_option("browser.gatherUsageStats")
    assert not config.get_option("server.showEmailPrompt")


def test_only_a_class_gets_other_hosts_and_the_teachers_page_has_the_network_address(
    monkeypatch, outside_requests
):
    started = []
    monkeypatch.setattr(serve, "streamlit", lambda arguments, **_: started.append(arguments[2:]))
    for host in (None, "localhost", "0.0.0.0"):
        serve.serve(None, host, open_browser=True)
    assert started[:2] == [[], ["--server.address=localhost"]]
    assert started[2][1:] == ["--server.allowedHosts=*", "--browser.serverAddress=192.0.2.7"]

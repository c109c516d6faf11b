from starlette.formparsers import MultiPartParser
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

import app  # noqa: F401
from slopewise.dashboard import serve
from slopewise.reading.limits import MEGABYTE, MOST_BYTES


def test_no_allowed_upload_passes_through_a_file():
    assert config.get_option("server.maxUploadSize") * MEGABYTE == MOST_BYTES
    assert MultiPartParser.spool_max_size > MOST_BYTES


def test_another_sites_connection_is_refused_with_no_outside_request(monkeypatch):
    requests = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: requests.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    assert not is_url_from_allowed_origins("http://other.invalid")
    assert not requests


def test_the_configuration_keeps_the_server_to_itself():
    assert config.get_option("server.allowedHosts") == ["127.0.0.1", "localhost"]
    assert config.get_option("client.showErrorDetails") == "none"
    assert not config.get_option("browser.gatherUsageStats")
    assert not config.get_option("server.showEmailPrompt")


def test_only_a_class_gets_other_hosts_and_the_teachers_page_has_the_rooms_address(monkeypatch):
    started = []
    monkeypatch.setattr(serve, "streamlit", lambda arguments, **_: started.append(arguments[2:]))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    for host in (None, "localhost", "0.0.0.0"):
        serve.serve(None, host, open_browser=True)
    assert started[:2] == [[], ["--server.address=localhost"]]
    assert started[2][1:] == ["--server.allowedHosts=*", "--browser.serverAddress=192.0.2.7"]

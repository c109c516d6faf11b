from starlette.formparsers import MultiPartParser
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

import app  # noqa: F401
from reading.limits import MEGABYTE, MOST_BYTES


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

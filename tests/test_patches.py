"""`dashboard/patches.py` is the only file that depends on Streamlit's or Starlette's internals.

Its parts are tested through the real libraries, here and in:

- `test_privacy.py`: no temporary file, no look-up of the public address, the network address
- `test_uploads.py`: removed widgets and taken uploads are released
- `test_serving.py`: starting the server, its URL and its first page
- `browser/test_fit_uploads.py`: the uploader's X, and sessions that end or reconnect
- `browser/test_server.py`: the rerun after a lost connection
"""

import ast
import copy
import re
import tracemalloc
from pathlib import Path

import pytest
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

import app  # noqa: F401
from slopewise.dashboard import patches, visits
from slopewise.dashboard.work.workspace import Workspace
from slopewise.reading.limits import MEGABYTE
from tests.test_privacy import parsed_upload

ROOT = Path(__file__).parents[1]
DOCUMENTED_MODULES = re.compile(
    r"streamlit(\.typing\..*)?|starlette\.(concurrency|requests|responses|routing)\.[A-Za-z]\w*"
)
INTERNAL_ATTRIBUTES = re.compile(r"_.*|config|delta_generator|elements|net_util|proto|runtime|web")
INTERNAL_MARKUP = re.compile(r"""[."']st[A-Z]\w+|data-test-\w+|files\("streamlit"\)""")


def internals_in(source, is_python=True):
    found = INTERNAL_MARKUP.findall(source)
    for node in ast.walk(ast.parse(source if is_python else "")):
        imported = []
        match node:
            case ast.Import(names):
                imported = [alias.name for alias in names]
            case ast.ImportFrom(module, names):
                imported = [f"{module}.{alias.name}" for alias in names]
            case ast.Attribute(ast.Name("st" | "streamlit"), name):
                if INTERNAL_ATTRIBUTES.fullmatch(name):
                    found.append(name)
        for name in imported:
            if name.startswith(("streamlit", "starlette")) and not DOCUMENTED_MODULES.fullmatch(
                name
            ):
                found.append(name)
    return found


def test_only_one_file_uses_the_internals_of_streamlit_or_starlette():
    paths = [ROOT / "app.py", *(ROOT / "pages").rglob("*"), *(ROOT / "slopewise").rglob("*")]
    users = [
        path.relative_to(ROOT).as_posix()
        for path in paths
        if path.suffix in (".py", ".js", ".css")
        and internals_in(path.read_text("utf-8"), is_python=path.suffix == ".py")
    ]
    assert users == ["slopewise/dashboard/patches.py"]


@pytest.mark.parametrize(
    "source",
    [
        "import streamlit.web.cli",
        "from streamlit import config",
        "from starlette.formparsers import MultiPartParser",
        "st.runtime.exists()",
        "st._main",
        "'.stElementContainer { display: none }'",
    ],
)
def test_each_way_to_reach_an_internal_name_is_found(source):
    assert internals_in(source)


def test_an_upload_is_not_copied_on_its_way_to_the_page():
    tracemalloc.start()
    record = UploadedFileRec("id", "table.csv", "text/csv", parsed_upload(20))
    data = copy.deepcopy(UploadedFile(record, FileURLs())).getvalue()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data == b"7" * 20 * MEGABYTE
    assert peak < 1.5 * len(data)


def test_a_visit_knows_which_file_its_browser_has_begun_to_upload(monkeypatch):
    monkeypatch.setattr(visits, "_by_session", {})
    visit, uploads = visits.arrive(Workspace), MemoryUploadedFileManager("/upload")
    uploads.get_upload_urls("another session", ["other.csv"])
    assert visit.awaited_file is None
    (url,) = uploads.get_upload_urls(patches.session_id(), ["table.csv"])
    assert visit.awaited_file == url.file_id

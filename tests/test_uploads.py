"""What a visitor may send to Fit your data, and what the server keeps of it."""

import copy
import tracemalloc
from pathlib import Path

import pytest
from starlette import formparsers
from streamlit import config
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec
from streamlit.testing.v1 import AppTest

from fitting.inference import Confidence
from reading.limits import MOST_PASTED_BYTES
from reading.refusal import Refusal
from ui import uploads, widgets
from ui.workspace import Source, Workspace

TABLE = b"x,y\n1,5\n2,4\n3,9\n4,7\n5,13\n6,10\n7,16\n8,14\n9,20\n10,18\n"


@pytest.fixture
def page():
    page = AppTest.from_file(Path(__file__).parents[1] / "pages/fit.py", default_timeout=60)
    page.session_state["fit tab"] = "Export"
    return page.run()


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception


def paste(page, size):
    rows = (b"1." + b"0" * 60 + b",2\n3.5,7." + b"0" * 60 + b"\n") * (size // 140)
    page.text_area(key="pasted").set_value((TABLE + rows).ljust(size, b"\n").decode())
    press(page, "Fit these cells")


def test_cells_are_fitted_up_to_their_limit_and_refused_past_it(page):
    assert config.get_option("server.maxWidgetStateSize") * 10**6 > 2 * MOST_PASTED_BYTES
    paste(page, MOST_PASTED_BYTES)
    source = page.session_state["workspace"].source
    assert (len(source.data), list(page.error)) == (MOST_PASTED_BYTES, [])
    paste(page, MOST_PASTED_BYTES + 1)
    assert "over the limit of 25 MB" in page.error[0].value
    assert page.session_state["workspace"].source is source
    assert page.text_area(key="pasted").value == ""


def test_an_entry_past_its_limit_is_not_used(page):
    paste(page, 100)
    for size, excluded in [(widgets.MOST_CHARACTERS + 1, []), (widgets.MOST_CHARACTERS, [3])]:
        page.session_state["fit tab"] = "Diagnostics"
        page.run().text_input[0].set_value("3".ljust(size)).run()
        assert page.session_state["workspace"].source.excluded.tolist() == excluded
        assert len(page.toast) == (not excluded)


def test_closing_a_table_lets_go_of_its_file(page, monkeypatch):
    removed = []
    monkeypatch.setattr(
        MemoryUploadedFileManager, "remove_file", lambda _, session, file: removed.append(file)
    )
    page.file_uploader[0].set_value(("table.csv", TABLE, "text/csv")).run()
    file_id = page.session_state[page.file_uploader[0].key].file_id
    assert not removed
    press(page, "Close this table")
    assert removed == [file_id]


def test_a_large_table_is_refused_while_others_fill_the_server(monkeypatch):
    monkeypatch.setattr(uploads, "_held", type(uploads._held)())
    monkeypatch.setattr(uploads, "LARGE", 40)
    monkeypatch.setattr(uploads, "MOST_HELD_BYTES", 2 * len(TABLE))
    sources = [Source("a", TABLE) for _ in range(3)] + [Source("b", b"x,y\n1,2\n3,5\n")]
    for source in sources:
        source.read()
    assert [bool(source.table) for source in sources] == [True, True, False, True]
    with pytest.raises(Refusal, match="try again later"):
        sources[2].reading()
    del sources[0], sources[-1], source
    sources[1].reading()


def test_robust_errors_and_the_level_stay_with_their_table():
    space, found = Workspace(), []
    for name, data in [("a", TABLE), ("b", TABLE.replace(b"x", b"u")), ("a", TABLE)]:
        space.offer(Source(name, data))
        space.read()
        found.append(space.confidence)
        space.confidence = Confidence(level=0.5 if name == "a" else 0.8, robust=True)
    assert found == [Confidence(), Confidence(), Confidence(level=0.5, robust=True)]


def test_an_upload_is_not_copied_on_its_way_to_the_page():
    uploads.avoid_copies()
    tracemalloc.start()
    with formparsers.SpooledTemporaryFile(max_size=10**8) as received:
        for _ in range(100):
            received.write(b"7" * 10**5)
        received.seek(0)
        record = UploadedFileRec("id", "table.csv", "text/csv", received.read())
        assert received.read() == b""
    data = copy.deepcopy(UploadedFile(record, FileURLs())).getvalue()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (data.count(b"7"), len(data)) == (10**7, 10**7)
    assert peak < 1.5 * 10**7

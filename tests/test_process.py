"""`fit`, `predict` and `--help` as real processes, with failing streams and with signals."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

CLI = [sys.executable, "-m", "slopewise"]
FIT, PREDICT = ["fit", "table.csv"], ["predict", "model.json", "table.csv"]
TABLE = "x,y\n1,4\n2,5\n4,11\n5,12\nSource: our own readings\n"
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.fixture
def start(tmp_path, fitted):
    """Starts a command beside a table and its model. `prepare` runs in the new process."""
    fitted(TABLE, "--save", str(tmp_path / "model.json"))
    started = []

    def start(arguments, prepare=lambda: None, environment=None, **streams):
        def as_from_a_terminal():
            for each in STOPS:
                signal.signal(each, signal.SIG_DFL)
            prepare()

        process = subprocess.Popen(
            [*CLI, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": ""} | (environment or {}),
            preexec_fn=as_from_a_terminal,
            text=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def ended(process):
    out, error = process.communicate(timeout=60)
    return process.returncode, out, error


def room_for(size):
    """A write past that size is cut short and the next one fails, as on a full disk."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


def names_in(folder):
    return {each.name for each in folder.iterdir()}


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [FIT, PREDICT, ["fit", "--help"]])
def test_output_that_fills_the_disk_is_an_error(start, tmp_path, command, unbuffered):
    with (tmp_path / "out").open("w") as out:
        process = start(command, room_for(40), {"PYTHONUNBUFFERED": unbuffered}, stdout=out)
    assert ended(process) == (2, None, "Cannot write all of the output: File too large.\n")


def test_an_export_that_fills_the_disk_leaves_the_old_file(start, tmp_path):
    before = (tmp_path / "model.json").read_bytes()
    status, _, error = ended(start([*FIT, "--save", "model.json"], room_for(40)))
    assert (status, error) == (2, "Cannot write 'model.json': File too large.\n")
    assert (tmp_path / "model.json").read_bytes() == before
    assert names_in(tmp_path) == {"table.csv", "model.json"}


@pytest.mark.parametrize("command", [FIT, PREDICT, ["--help"]])
def test_a_closed_output_is_an_error_and_a_reader_that_has_left_gets_no_message(start, command):
    closed = ended(start(command, partial(os.close, 1)))
    assert closed == (2, "", "Cannot write all of the output: Bad file descriptor.\n")
    reader, writer = os.pipe()
    os.close(reader)
    assert ended(start(command, stdout=writer)) == (0, None, "")
    os.close(writer)


@pytest.mark.parametrize("command", [FIT, PREDICT])
def test_a_closed_input_matters_only_where_it_is_read(start, command):
    assert ended(start(command, partial(os.close, 0)))[0] == 0
    refusal = ended(start([*command[:-1], "-"], partial(os.close, 0)))
    assert refusal == (2, "", "Cannot open '-': Bad file descriptor.\n")


@pytest.mark.parametrize("command", [PREDICT, ["fit", "absent.csv"]])
def test_messages_that_cannot_be_written_change_neither_output_nor_status(start, tmp_path, command):
    status, out, message = ended(start(command))
    assert message
    assert ended(start(command, partial(os.close, 2))) == (status, out, "")
    with (tmp_path / "log").open("w") as log:
        assert ended(start(command, room_for(5), stderr=log)) == (status, out, None)


def test_a_name_that_the_terminal_cannot_show_is_replaced(start):
    process = start(["fit", "-"], environment={"PYTHONIOENCODING": "ascii"})
    assert "? = 1 + 2 * x" in process.communicate("x,Ω\n1,3\n2,5\n4,9\n")[0]


@pytest.mark.parametrize(
    ("command", "module"),
    [
        (FIT, "threadpoolctl"),
        (FIT, "pyarrow.lib"),
        (["--help"], "numpy.version"),
        (["--no-browser"], "streamlit.logger"),
    ],
)
def test_ctrl_c_during_the_imports_ends_it_with_no_traceback(start, command, module):
    process = start(command, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    next(line for line in process.stderr if line.endswith(f" {module}\n"))
    process.send_signal(signal.SIGINT)
    assert all(line.startswith("import time:") for line in process.stderr)
    assert process.wait() == -signal.SIGINT


def while_exporting(start, folder, prepare=lambda: None):
    """The model's draft has been written, and the history is being worked out."""
    exports = ["--save", "model.json", "--history", "history.csv", "--iterations", "500000"]
    process = start([*FIT, "--no-intercept", *exports], prepare)
    while not list(folder.glob(".*.part")):
        assert process.poll() is None
        time.sleep(0.001)
    return process


@pytest.mark.parametrize("stop", STOPS)
def test_a_signal_during_the_exports_leaves_the_folder_as_it_was(start, tmp_path, stop):
    before = (tmp_path / "model.json").read_bytes()
    process = while_exporting(start, tmp_path)
    process.send_signal(stop)
    assert ended(process) == (-stop, "", "")
    assert names_in(tmp_path) == {"table.csv", "model.json"}
    assert (tmp_path / "model.json").read_bytes() == before


def test_signals_that_are_ignored_as_under_nohup_stay_ignored(start, tmp_path):
    process = while_exporting(
        start, tmp_path, lambda: [signal.signal(each, signal.SIG_IGN) for each in STOPS]
    )
    for each in STOPS:
        process.send_signal(each)
    assert ended(process)[0] == 0
    assert names_in(tmp_path) == {"table.csv", "model.json", "history.csv"}


def test_a_text_file_is_fitted_without_loading_the_workbook_reader_or_the_stage(start):
    process = start(FIT, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    _, imports = process.communicate()
    assert process.returncode == 0
    assert "slopewise.reading.files.text" in imports
    assert "calamine" not in imports
    assert "slopewise.stage.payload" not in imports

"""Starting and stopping the dashboard as a real process, with a stand-in for the browser."""

import errno
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from benchmarks.student import Student
from slopewise import cli

CLI = [sys.executable, "-m", "slopewise"]
BROWSER = f"""#!{sys.executable}
import pathlib, sys, urllib.request
print("A browser's chatter")
opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
status = opener.open(sys.argv[1], timeout=30).status
pathlib.Path("visit").write_text(f"{{sys.argv[1]}} {{status}}")
pathlib.Path("visit").rename("visited")
"""


@pytest.fixture
def start(tmp_path):
    """Starts a server that has a terminal and no display. The stand-in is its text-mode browser."""
    (tmp_path / "www-browser").write_text(BROWSER)
    (tmp_path / "www-browser").chmod(0o755)
    started = []

    def start(*arguments, browser=str(tmp_path / "www-browser"), prepare=lambda: None):
        def as_from_a_terminal():
            for each in (signal.SIGINT, signal.SIGHUP):
                signal.signal(each, signal.SIG_DFL)
            prepare()

        server = psutil.Popen(
            [*CLI, *map(str, arguments)],
            cwd=tmp_path,
            env={"HOME": str(tmp_path), "PATH": str(tmp_path), "TERM": "xterm", "BROWSER": browser},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=as_from_a_terminal,
        )
        started.append(server)
        return server

    yield start
    for server in started:
        with server:
            if server.poll() is None:
                server.kill()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def visited(server, folder):
    deadline = time.monotonic() + 60
    while not (folder / "visited").exists():
        assert server.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return (folder / "visited").read_text()


def stopped(server, stop):
    """Gives what it has printed."""
    server.send_signal(stop)
    out, error = server.communicate(timeout=60)
    assert server.returncode == -stop
    assert all(line.startswith("INFO:") for line in error.splitlines()), error
    return out


def test_a_browser_opens_on_the_running_server_and_ctrl_c_stops_it_during_a_visit(
    start, port, tmp_path
):
    server, url = start("--port", port), f"http://127.0.0.1:{port}"
    assert visited(server, tmp_path) == f"{url} 200"
    with closing(Student(url)):
        out = stopped(server, signal.SIGINT)
    assert out == f"Slopewise is at {url}\nPress Ctrl+C to stop it.\n"


def test_with_the_usual_port_in_use_the_browser_opens_on_the_one_that_was_taken(start, tmp_path):
    try:
        usual = socket.create_server(("127.0.0.1", 8501))
    except OSError:
        pytest.skip("Another program has port 8501.")
    with usual:
        server = start()
        visit = visited(server, tmp_path)
    (own,) = (each.laddr for each in server.net_connections() if each.status == "LISTEN")
    assert visit == f"http://{own.ip}:{own.port} 200"
    assert stopped(server, signal.SIGTERM).startswith("Port 8501 is in use")


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
@pytest.mark.parametrize(("options", "given"), [(["--no-browser"], {}), ([], {"browser": ""})])
def test_no_browser_opens_when_told_so_or_with_no_display(start, port, tmp_path, options, given):
    server = start("--port", port, *options, **given)
    assert server.stdout.readline() == f"Slopewise is at http://127.0.0.1:{port}\n"
    Student(f"http://127.0.0.1:{port}").close()
    psutil.wait_procs(server.children(), timeout=30)
    assert not (tmp_path / "visited").exists()
    stopped(server, signal.SIGHUP)


def leave_no_reader():
    reader, writer = os.pipe()
    os.close(reader)
    for each in (1, 2):
        os.dup2(writer, each)


@pytest.mark.parametrize("prepare", [partial(os.closerange, 0, 3), leave_no_reader])
def test_it_serves_with_nowhere_to_print(start, port, tmp_path, prepare):
    server = start("--port", port, prepare=prepare)
    assert visited(server, tmp_path).endswith(" 200")
    stopped(server, signal.SIGTERM)


def test_a_given_port_that_is_in_use_is_refused(start, port):
    with socket.create_server(("127.0.0.1", port)):
        server = start("--port", port)
        assert server.communicate(timeout=60) == (
            "",
            f"Port {port} is in use. Choose another (--port).\n",
        )
    assert server.returncode == 2


def test_an_address_that_the_computer_does_not_have_is_refused(monkeypatch, capsys):
    def fail(*_, **__):
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(socket, "create_server", fail)
    monkeypatch.delattr("slopewise.dashboard.serve.streamlit")
    assert cli.main(["--host", "localhost"]) == 2
    assert "'localhost' is not an address of this computer" in capsys.readouterr().err

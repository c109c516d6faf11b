"""Starting the dashboard's server, and opening it in a browser."""

import errno
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from slopewise.dashboard import patches
from slopewise.reading.refusal import Refusal, quoted

THIS_COMPUTER = ("127.0.0.1", "localhost")
EVERY_ADDRESS = ("0.0.0.0", "::")
USUAL_PORT = 8501
PACKAGE = Path(__file__).parents[1]
APP = (PACKAGE / "app" if (PACKAGE / "app").is_dir() else PACKAGE.parent) / "app.py"
"""A wheel has it inside the package, and a clone beside it."""


def check_address(port: int | None, host: str | None) -> None:
    """Streamlit would answer with a traceback, or with no next step."""
    host = host or THIS_COMPUTER[0]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    # A name that cannot be encoded gives a TypeError.
    except (OSError, TypeError) as error:
        faults = {errno.EADDRINUSE: "is in use", errno.EACCES: "is reserved by the system"}
        if fault := faults.get(getattr(error, "errno", 0)):
            raise Refusal(f"Port {port} {fault}. Choose another.", "--port") from None
        raise Refusal(
            f"{quoted(host)} is not an address of this computer. Give one that is, or 0.0.0.0 "
            "for all of them.",
            "--host",
        ) from None


def _open_browser(url: str) -> None:
    """Detached from the terminal, so that the browser cannot write to it or be ended by Ctrl+C."""
    # With no TERM, Python does not fall back on a text-mode browser.
    environment = {name: value for name, value in os.environ.items() if name != "TERM"}
    subprocess.run(
        [sys.executable, "-I", "-m", "webbrowser", "-t", url],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _announce(say: Callable[[str], None], open_browser: bool) -> None:
    while not patches.has_started():
        time.sleep(0.02)
    if st.get_option("server.port") != USUAL_PORT and not patches.is_set_by_user("server.port"):
        say(f"Port {USUAL_PORT} is in use, so Slopewise took the next free one.")
    is_named = patches.is_set_by_user("browser.serverAddress")
    host = st.get_option("browser.serverAddress" if is_named else "server.address")
    if host in EVERY_ADDRESS:
        host = "localhost"
    url = patches.server_url(host)
    say(f"Slopewise is at {url}\nPress Ctrl+C to stop it.")
    if open_browser:
        _open_browser(url)


def streamlit(arguments: list[str], open_browser: bool, say: Callable[[str], None]) -> None:
    """Streamlit's command, with our own welcome: it opens no browser for an `st.App`."""
    threading.Thread(target=_announce, args=(say, open_browser), daemon=True).start()
    without_adverts = ["--server.headless=true", "--logger.hideWelcomeMessage=true"]
    patches.run_streamlit([*arguments, *without_adverts])


def serve(
    port: int | None, host: str | None, open_browser: bool, say: Callable[[str], None] = print
) -> None:
    """Whatever is not given comes from `.streamlit/config.toml`, beside `app.py`."""
    flags = [f"--server.port={port}"] if port else []
    flags += [f"--server.address={host}"] if host else []
    if host and host not in THIS_COMPUTER:
        # Visitors may know this computer by any name or address.
        flags.append("--server.allowedHosts=*")
    if host in EVERY_ADDRESS and (address := patches.network_address()):
        # A copied link has the address of the teacher's page, so students must be able to reach it.
        flags.append(f"--browser.serverAddress={address}")
    arguments = ["run", str(APP), *flags]
    streamlit(arguments, open_browser=open_browser, say=say)

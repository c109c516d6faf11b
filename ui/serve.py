"""Starting the dashboard's server."""

from pathlib import Path

from streamlit import net_util
from streamlit.web.cli import main as streamlit

THIS_COMPUTER = ("127.0.0.1", "localhost")
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(port: int | None, host: str | None, open_browser: bool) -> None:
    """Whatever is not given comes from `.streamlit/config.toml`, beside `app.py`."""
    flags = [f"--server.port={port}"] if port else []
    flags += [] if open_browser else ["--server.headless=true"]
    flags += [f"--server.address={host}"] if host else []
    if host and host not in THIS_COMPUTER:
        # Visitors may know this computer by any name or address.
        flags.append("--server.allowedHosts=*")
    if host in EVERY_ADDRESS and (address := net_util.get_internal_ip()):
        # A copied link has the address of the teacher's page, so that must be one the room knows.
        flags.append(f"--browser.serverAddress={address}")
    arguments = ["run", str(Path(__file__).parents[1] / "app.py"), *flags]
    streamlit(arguments, prog_name="slopewise")

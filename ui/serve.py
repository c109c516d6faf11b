"""Starting the dashboard's server."""

from pathlib import Path

from streamlit.web.cli import main as streamlit

THIS_COMPUTER = ("127.0.0.1", "localhost")


def serve(port: int | None, host: str | None, open_browser: bool) -> None:
    """Whatever is not given comes from `.streamlit/config.toml`, beside `app.py`."""
    flags = [f"--server.port={port}"] if port else []
    flags += [] if open_browser else ["--server.headless=true"]
    flags += [f"--server.address={host}"] if host else []
    if host and host not in THIS_COMPUTER:
        # Visitors may know this computer by any name or address.
        flags.append("--server.allowedHosts=*")
    arguments = ["run", str(Path(__file__).parents[1] / "app.py"), *flags]
    streamlit(arguments, prog_name="slopewise")

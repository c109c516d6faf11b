"""`slopewise` opens the dashboard, `fit` fits a table and `predict` uses a saved fit.

The imports are inside the functions, so that `start` prepares the process before any is loaded.
"""

import signal
import sys


def main(argv: list[str] | None = None) -> int:
    from slopewise.cli.actions import run

    return run(argv)


def start() -> int:
    """As a process of its own."""
    # Ctrl+C then ends the process at once and with no traceback, whatever it is doing.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from slopewise.cli.process import speed_up_start
    from slopewise.cli.streams import prepare_streams

    prepare_streams()
    if sys.argv[1:2] in (["fit"], ["predict"]):
        speed_up_start()
    return main()

"""The `slopewise` command. The wheel places this file as `slopewise/__init__.py`.

Every module keeps the name that it has in the checkout, so their folder goes on the import path.
"""

import os
import sys


def main() -> int:
    # Not pathlib: Ctrl+C would give a traceback while it loads.
    sys.path.insert(0, os.path.dirname(__file__))  # noqa: PTH120
    import cli

    return cli.start()

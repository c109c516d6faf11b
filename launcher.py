"""The `slopewise` command. The wheel places this file as `slopewise/__init__.py`.

Every module keeps the name that it has in the checkout, so their folder goes on the import path.
"""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    import cli

    return cli.start()

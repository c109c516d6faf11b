"""`python -m slopewise` is the `slopewise` command."""

import sys

from slopewise.cli import start

sys.exit(start())

"""The parts of the command line. `cli.py` is its entry."""

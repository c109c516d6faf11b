"""Print the table of `docs/speed.md`. Name parts to run only those."""

import sys

from benchmarks import command_line, descent, inference, mathematics, page

PARTS = {
    "mathematics": mathematics.measure,
    "descent": descent.measure,
    "page": page.measure,
    "fit": command_line.measure,
    "inference": inference.measure,
}

print("| what | Slopewise | baseline | ratio | target |\n|---|---|---|---|---|")
for name in sys.argv[1:] or PARTS:
    for result in PARTS[name]():
        print(result, flush=True)

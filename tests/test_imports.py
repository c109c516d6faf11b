"""Data flows one way, and so do imports."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
READING = {"numpy", "pyarrow", "chardet", "python_calamine", "xlrd", "core"}
VIEWS = {"numpy", "plotly", "pyarrow", "core", "reading", "fitting", "stage"}
UI = VIEWS | {"views", "ui", "pandas", "starlette", "streamlit"}
ALLOWED = {
    "core": {"numpy"},
    "stage": {"numpy"},
    "reading": READING,
    "fitting": {"numpy", "pyarrow", "scipy", "threadpoolctl", "core", "reading"},
    "views": VIEWS,
    "ui": UI,
    "pages": UI,
    "app.py": {"streamlit", "fitting", "ui"},
    "commands": {"core", "reading", "fitting", "views", "ui"},
    "cli.py": {"commands"},
    "launcher.py": {"cli"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "").partition(".")[0]


@pytest.mark.parametrize("part", ALLOWED)
def test_a_part_imports_only_what_comes_before_it(part):
    paths = [ROOT / part] if part.endswith(".py") else (ROOT / part).rglob("*.py")
    found = {name for path in paths for name in imports_of(path)}
    assert found
    assert found - sys.stdlib_module_names <= ALLOWED[part] | {part}


def test_the_stages_scripts_import_only_each_other():
    for path in (ROOT / "stage/static").glob("*.js"):
        assert path.read_text("utf-8").count(' from "') == path.read_text("utf-8").count(
            ' from "./'
        )

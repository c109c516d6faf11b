"""Data flows one way, and so do imports."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LIBRARIES = {
    "reading": {"pandas", "pyarrow", "chardet", "python_calamine", "xlrd"},
    "fitting": {"pyarrow", "scipy", "threadpoolctl"},
    "views": {"plotly", "pyarrow"},
    "screens": {"pandas", "plotly", "streamlit"},
    "dashboard": {"pandas", "pyarrow", "starlette", "streamlit"},
    "api": {"pandas", "pyarrow"},
    "pages": {"streamlit"},
    "app.py": {"streamlit"},
}
BELOW_HOSTS = {"core", "reading", "fitting", "stage", "views", "screens"}
PARTS = {
    "core": set(),
    "stage": set(),
    "reading": {"core"},
    "fitting": {"core", "reading"},
    "views": {"core", "reading", "fitting", "stage"},
    "screens": BELOW_HOSTS | {"dashboard"},
    "dashboard": BELOW_HOSTS,
    "api": BELOW_HOSTS | {"notebook"},
    "cli": BELOW_HOSTS | {"__version__", "api", "dashboard"},
    "pages": BELOW_HOSTS | {"dashboard"},
    "app.py": {"fitting", "dashboard"},
}


def imports_of(path):
    """Each library by its name, and each part of Slopewise by its own."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            names = [f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names]
        yield from (name.removeprefix("slopewise.").partition(".")[0] for name in names)


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_what_comes_before_it(part):
    top = ROOT / part if (ROOT / part).exists() else ROOT / "slopewise" / part
    paths = [top] if top.is_file() else top.rglob("*.py")
    found = {name for path in paths for name in imports_of(path)}
    assert found
    allowed = PARTS[part] | LIBRARIES.get(part, set()) | {part, "numpy"}
    assert found - sys.stdlib_module_names <= allowed


def test_the_stages_scripts_import_only_each_other():
    scripts = [path.read_text("utf-8") for path in (ROOT / "slopewise/stage").rglob("*.js")]
    assert scripts
    assert [script.count(' from "') for script in scripts] == [
        script.count(' from ".') for script in scripts
    ]

"""Puts `core` and the dashboard's scripts inside the package, so a wheel installs one name.

In a clone they are at the top level. Imports of `core` are rewritten to match, as pip does for
the libraries that it carries.
"""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PLACES = {
    "slopewise": "slopewise",
    "core": "slopewise/core",
    "app.py": "slopewise/app/app.py",
    "pages": "slopewise/app/pages",
    ".streamlit/config.toml": "slopewise/app/.streamlit/config.toml",
}
CORE_IMPORT = re.compile(rb"(?m)^(\s*from )core\b")


class InsideThePackage(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for source, place in PLACES.items():
            top = Path(self.root, source)
            for path in [top] if top.is_file() else sorted(top.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    name = Path(place, path.relative_to(top))
                    build_data["force_include"][str(self._copy(path, name))] = name.as_posix()

    def _copy(self, path: Path, name: Path) -> Path:
        content, copy = path.read_bytes(), Path(self.folder.name, name)
        if path.suffix == ".py":
            content = CORE_IMPORT.sub(rb"\1slopewise.core", content)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        return copy

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()

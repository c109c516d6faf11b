"""Where the stage's files are."""

from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).with_name("static")
MODULES = sorted(STATIC.glob("*.js"))
STYLESHEET = STATIC / "stage.css"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

"""Slopewise fits a linear model, and shows how gradient descent finds it.

>>> import slopewise
>>> fit = slopewise.fit({"km": [4, 9, 12, 18, 25], "minutes": [15, 31, 33, 58, 64]})
>>> fit.equation
'minutes = 7.102564 + 2.433635 * km'

The names in `__all__` are public, and nothing else is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = [
    "Finding",
    "Fit",
    "Model",
    "Question",
    "Refusal",
    "Run",
    "compare",
    "explore",
    "fit",
    "load",
]

if TYPE_CHECKING:
    from slopewise.api.functions import compare, explore, fit, load
    from slopewise.api.results import Finding, Fit, Model, Run
    from slopewise.reading.refusal import Question, Refusal
else:
    # Each name loads when it is first used, so the command and the pages do not wait for pandas.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'slopewise' has no attribute {name!r}")
        if name in ("Question", "Refusal"):
            module = "reading.refusal"
        elif name in ("Finding", "Fit", "Model", "Run"):
            module = "api.results"
        else:
            module = "api.functions"
        return getattr(import_module(f"slopewise.{module}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

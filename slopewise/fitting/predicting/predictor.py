"""A fit without its rows: all that a prediction and its intervals need."""

from dataclasses import dataclass, replace

import numpy as np

from core import Array
from core.scaling import Scaling
from core.threads import chunks_of, in_threads
from slopewise.fitting.features import Feature, Indicators, Powers, design_of
from slopewise.fitting.uncertainty import PredictedValues, Uncertainty
from slopewise.reading.new_rows import Expected, NewRows, read_new_rows, typed_row
from slopewise.reading.omission import Spans
from slopewise.reading.options import Options


@dataclass(frozen=True)
class Predictor:
    target: str
    target_kind: str
    features: list[Feature]
    scaling: Scaling
    coefficients: Array
    """In the scaling's coordinates."""
    uncertainty: Uncertainty | None
    level: float
    rows: int
    excluded: Spans
    parse_formats: frozenset[str]
    """The decimal mark, date order and label case of the fitted file."""
    missing: tuple[str, ...]
    held_out: int = 0
    """How many rows were kept out of the fit, to test it."""
    caution: str = ""
    """What a user of a saved model must know of all its predictions."""

    def predicted_values(self, inputs: list[Array]) -> PredictedValues:
        """NaN in any input gives NaN."""
        found = np.full((3, len(inputs[0])), np.nan)

        def fill(chunk: slice) -> None:
            values = [each[chunk] for each in inputs]
            with np.errstate(over="ignore", invalid="ignore"):
                design = self.scaling.design(design_of(self.features, values))
                found[0, chunk] = design @ self.coefficients
                if self.uncertainty:
                    found[1:, chunk] = self.uncertainty.margins(design, self.level)

        list(in_threads(fill, chunks_of(len(inputs[0]))))
        is_void = np.isnan(found[0]) | (np.abs(found) > 1e300).any(axis=0)
        for feature, values_of_feature in zip(self.features, inputs, strict=True):
            if isinstance(feature, Indicators):
                is_void |= ~np.isin(values_of_feature, list(feature.seen))
        found[:, is_void] = np.nan
        return PredictedValues(*found)

    @property
    def expected(self) -> list[Expected]:
        return [
            Expected(f.name, f.kind, f.parse_format)
            if isinstance(f, Powers)
            else Expected(f.name, "category")
            for f in self.features
        ]

    def reading_options(self, options: Options) -> Options:
        return replace(options, missing=(*self.missing, *options.missing))

    def read(self, data: bytes, options: Options) -> NewRows:
        return read_new_rows(data, self.expected, self.reading_options(options), self.parse_formats)

    def read_typed(self, texts: list[str]) -> NewRows:
        return typed_row(texts, self.expected, self.reading_options(Options()), self.parse_formats)

"""Numbers with something written after them: a footnote mark, or the label of a scale's point."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from slopewise.reading.files.records import MARKS, UNITS
from slopewise.reading.refusal import quoted

FOOTNOTE = rf"^(.*?\d.*?) ?(?:[{MARKS}]+|\[[0-9a-z]\w?\])$"
SCALE_POINT = re.compile(r"([-+]?\d{1,3})(?: ?\(([^\W\d_][^()]*)\)|(?: ?[=:]| [-–]) ?([^\W\d_].*))")
NO_POINT = re.compile(
    r"(?i).*\b(not(?! at all)|no|don.?t|dk|know|refus\w+|missing|unsure|n/?a|other|skip\w*"
    r"|weiß|angabe|sais|réponse|sabe|contesta|weet|thousands?|millions?|billions?|k|bn)\b"
)
"""Labels that make a number a code, or change its size."""
SCALE_END = re.compile(
    r"(?i).*(agree|good|poor|high|low|very|always|never|excellent|best|worst|great|extreme|at all)"
)
MOST_POINTS = 120


def _without_scale_labels(cells: pa.StringArray) -> tuple[pa.StringArray, str]:
    """Only beside bare points of the same scale. Where all have labels, they may be a category."""
    if len(cells[: 2 * MOST_POINTS].unique()) > MOST_POINTS:
        return cells, ""
    encoded = cells.dictionary_encode()
    texts = encoded.dictionary[: MOST_POINTS + 1].to_pylist()
    bare = [int(text) for text in texts if re.fullmatch(r"[-+]?[0-9]{1,3}", text)]
    labelled = {text: match for text in texts if (match := SCALE_POINT.fullmatch(text))}
    labels = [match[2] or match[3] for match in labelled.values()]
    if len(texts) > MOST_POINTS or not bare or not labelled or len(set(labels)) < len(labels):
        return cells, ""
    points = np.array([int(match[1]) for match in labelled.values()])
    beyond = [points[points > max(bare)] - max(bare), min(bare) - points[points < min(bare)]]
    above, below = (int(each.max(initial=0)) for each in beyond)
    # A code such as 9 for no answer lies further out than the scale's other end does.
    is_near = max(above, below) <= 2 or (min(above, below) > 0 and abs(above - below) <= 1)
    # At one end alone, a label may as well be an excuse for giving no answer.
    is_end = bool(above) == bool(below) or all(map(SCALE_END.match, labels))
    is_one_scale = is_near and is_end and max(map(len, beyond)) <= 1
    if not is_one_scale or any(NO_POINT.match(each) or UNITS.fullmatch(each) for each in labels):
        return cells, ""
    plain = [labelled[text][1] if text in labelled else text for text in texts]
    return pa.array(plain, pa.string()).take(encoded.indices), next(iter(labelled))


def scale_point(cell: str) -> float:
    """The number of a labelled point, in a column that is known to be a scale."""
    match = SCALE_POINT.fullmatch(cell)
    return float(match[1]) if match and not NO_POINT.match(match[2] or match[3]) else np.nan


def without_annotations(cells: pa.StringArray) -> tuple[pa.StringArray, str, bool]:
    """The bare cells, words that say how any was changed, and whether they are a scale."""
    is_marked = pc.match_substring_regex(cells, FOOTNOTE)
    if pc.any(is_marked).as_py():
        example = cells.filter(is_marked)[0].as_py()
        cells = pc.utf8_rtrim_whitespace(pc.replace_substring_regex(cells, FOOTNOTE, r"\1"))
        return cells, f"cells such as {quoted(example)} are read without their mark", False
    cells, example = _without_scale_labels(cells)
    return (
        cells,
        example and f"cells such as {quoted(example)} are read as their number",
        bool(example),
    )

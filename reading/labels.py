"""A column of labels, as the codes of its levels."""

import unicodedata
from collections import Counter
from collections.abc import Set

import numpy as np
import pyarrow as pa

from core import Array
from reading.gaps import ALWAYS
from reading.limits import MOST_LEVELS


def tidy(text: str) -> str:
    """A name or label without what cannot be seen: odd spaces, controls, split accents."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(each for each in spaced if unicodedata.category(each) != "Cc")


def name_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return tidy(name).casefold().removeprefix("# ")


def _identity(label: str) -> str:
    """Male, male. and MALE are one level, but Aa and aa, or mM and MM, are two."""
    label = unicodedata.normalize("NFKC", label).removesuffix(".")
    is_usual_case = label in (label.lower(), label.upper(), label.title(), label.capitalize())
    is_word = len(label) > 2 or label.lower() == "no"
    return label.casefold() if is_usual_case and is_word else label


def _in_order(label: str) -> tuple[float, str, str]:
    try:
        return float(np.nan_to_num(float(label), nan=np.inf)), "", label
    except ValueError:
        return np.inf, label.casefold(), label


def code_labels(cells: pa.StringArray, gap_words: Set[str]) -> tuple[Array, list[str], int]:
    """Each row's code (NaN for a gap), the levels in order, and how many there are.

    With far more levels than a fit can take, there is only their count.
    """
    encoded = cells.dictionary_encode()
    if len(encoded.dictionary) > 10 * MOST_LEVELS:
        return np.zeros(len(cells)), [], len(encoded.dictionary)
    indices = encoded.indices.to_numpy()
    texts = [tidy(text) for text in encoded.dictionary.to_pylist()]
    spellings: dict[str, Counter[str]] = {}
    for text, count in zip(texts, np.bincount(indices), strict=True):
        if not ALWAYS.fullmatch(text) and text not in gap_words:
            spellings.setdefault(_identity(text), Counter())[text] += count
    names = {key: max(sorted(each), key=each.__getitem__) for key, each in spellings.items()}
    levels = sorted(names.values(), key=_in_order)
    code_of = {level: float(code) for code, level in enumerate(levels)}
    codes = [code_of.get(names.get(_identity(text), ""), np.nan) for text in texts]
    return np.array(codes)[indices], levels, len(levels)


def match_labels(cells: pa.StringArray, levels: dict[int, str]) -> Array:
    """Each row's code among levels that are already known, or NaN. A level 4 may be written 4.0."""
    codes = {_identity(level): float(code) for code, level in levels.items()}
    encoded = cells.dictionary_encode()
    texts = (_identity(tidy(text)) for text in encoded.dictionary.to_pylist())
    found = [codes.get(text, codes.get(text.removesuffix(".0"), np.nan)) for text in texts]
    return np.array(found)[encoded.indices.to_numpy()]

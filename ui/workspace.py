"""One visitor's table and choices. They live in that visitor's session, and nowhere else."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np
import streamlit as st

from fitting.choices import Choices, first_target
from fitting.inference import Confidence
from fitting.predictor import Predictor
from reading.omission import Lines
from reading.options import Options
from reading.refusal import Refusal
from reading.table import Table, read_table
from ui import uploads
from ui.settings import Values

Result = TypeVar("Result")
Preferences = tuple[Choices, Values, Confidence]
PASTED = "Pasted cells"


@dataclass(eq=False)
class Source:
    name: str
    data: bytes
    options: Options = field(default_factory=Options)
    credit: str = ""
    choices: Choices | None = None
    """An example's own."""
    id: str = field(default_factory=lambda: uuid4().hex)
    table: Table | None = None
    refusal: Refusal | None = None
    sheets: tuple[str, ...] = ()
    """Kept from the last reading, so that after an empty sheet another can be chosen."""
    _read_with: Options | None = None
    _excluded: dict[str, Lines] = field(default_factory=dict)
    """By sheet. They are lines of this file, and so never pass to another."""

    @property
    def excluded(self) -> Lines:
        if not self.table or self.table.sheet not in self._excluded:
            return np.empty(0, dtype=int)
        lines = self._excluded[self.table.sheet]
        return lines[np.isin(lines, self.table.lines)]

    @excluded.setter
    def excluded(self, lines: Lines) -> None:
        self._excluded[self.table.sheet if self.table else ""] = np.unique(lines).astype(int)

    def reading(self) -> AbstractContextManager[object]:
        uploads.hold(self, len(self.data))
        return uploads.ONE_LARGE_READING if len(self.data) > uploads.LARGE else nullcontext()

    def read(self) -> None:
        """Only a change of reading options reads the file again."""
        if self._read_with == self.options:
            return
        table, refusal = None, None
        try:
            with self.reading():
                table = read_table(self.data, self.options)
            self.sheets = table.sheets
            first_target(table)
        except Refusal as error:
            refusal = error
        self.table, self.refusal, self._read_with = table, refusal, self.options


@dataclass(frozen=True)
class SavedModel:
    name: str
    predictor: Predictor
    equation: str
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class Workspace:
    source: Source | None = None
    offered: Source | None = None
    """A new file. It takes the place of the other only once it has been read."""
    choices: Choices = field(default_factory=Choices)
    descent: Values = field(default_factory=dict)
    confidence: Confidence = field(default_factory=Confidence)
    saved: SavedModel | None = None
    """While one is open, it takes the table's place on the page."""
    new_rows: Source | None = None
    typed: dict[str, str] = field(default_factory=dict)
    """What was typed to predict for, by feature."""
    inputs_version: str = field(default_factory=lambda: uuid4().hex)
    """Changed to empty the uploaders and close the menus, once they no longer match the table."""
    file_ids: list[str] = field(default_factory=list)
    """Of the files in those uploaders."""
    _known_as: list[str] = field(default_factory=list)
    _by_table: dict[str, Preferences] = field(default_factory=dict)
    _latest: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def offer(self, source: Source) -> None:
        if self.source and self.source.name == source.name != PASTED:
            source.options = self.source.options
        self.offered, self.saved = source, None

    def read(self) -> None:
        if self.offered:
            self.offered.read()
            if not self.offered.refusal:
                self._take(self.offered)
        if self.source:
            self.source.read()

    def _take(self, source: Source) -> None:
        """Choices belong to a table: one with the same name, or with the same named columns."""
        self._by_table |= dict.fromkeys(
            self._known_as, (self.choices, self.descent, self.confidence)
        )
        self._known_as = [source.name] if source.name != PASTED else []
        if source.table and source.table.header_line:
            self._known_as.insert(0, "\n".join(column.name for column in source.table.columns))
        known = (self._by_table[key] for key in self._known_as if key in self._by_table)
        fresh: Preferences = source.choices or Choices(), {}, Confidence()
        taken = fresh if source.choices else next(known, fresh)
        self.choices, self.descent, self.confidence = taken
        self.forget_fit()
        self.source, self.offered, self.new_rows, self.typed = source, None, None, {}

    def dismiss_offer(self) -> None:
        self.offered = None
        self.empty_inputs()

    def empty_inputs(self) -> None:
        uploads.forget(self.file_ids)
        self.inputs_version, self.file_ids = uuid4().hex, []

    def close(self) -> None:
        """Let go of the table. The choices stay, for another with the same columns."""
        self.source = self.new_rows = None
        self.dismiss_offer()
        self.forget_fit()

    def forget_fit(self) -> None:
        """With all that was made from it, here and on Compare."""
        self._latest.clear()

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)

    def choices_for(self, table: Table) -> Choices:
        """The choices that this table has the columns for. The others wait for one that has."""
        names, choices = {column.name for column in table.columns}, self.choices
        features = choices.features and tuple(name for name in choices.features if name in names)
        return replace(
            choices,
            target=choices.target if choices.target in names else None,
            features=features if features or not choices.features else None,
            references=tuple(
                (name, level)
                for name, level in choices.references
                if name in names and level in table.column(name).levels
            ),
        )

    def last(self, name: str) -> Any:
        return self._latest[name][1] if name in self._latest else None

    def identity_of(self, name: str) -> object:
        return self._latest[name][0]

    def latest(self, name: str, depends_on: object, make: Callable[[], Result]) -> Result:
        """A cache of one result for each name."""
        if name not in self._latest or self._latest[name][0] != depends_on:
            self._latest.pop(name, None)
            self._latest[name] = depends_on, make()
        return self._latest[name][1]


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace()
    return st.session_state["workspace"]

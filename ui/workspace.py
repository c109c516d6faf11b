"""One visitor's table and choices. They live in that visitor's session, and nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st

from fitting.choices import Choices, first_target
from reading.options import Options
from reading.refusal import Refusal
from reading.table import Table, read_table
from ui.settings import Values

Result = TypeVar("Result")


@dataclass
class Source:
    name: str
    data: bytes
    options: Options = field(default_factory=Options)
    credit: str = ""
    id: str = field(default_factory=lambda: uuid4().hex)
    table: Table | None = None
    refusal: Refusal | None = None
    sheets: tuple[str, ...] = ()
    """Kept from the last reading, so that after an empty sheet another can be chosen."""
    _read_with: Options | None = None

    def read(self) -> None:
        """Only a change of reading options reads the file again."""
        if self._read_with == self.options:
            return
        table, refusal = None, None
        try:
            table = read_table(self.data, self.options)
            self.sheets = table.sheets
            first_target(table)
        except Refusal as error:
            refusal = error
        self.table, self.refusal, self._read_with = table, refusal, self.options


@dataclass
class Workspace:
    source: Source | None = None
    offered: Source | None = None
    """A new file. It takes the place of the other only once it has been read."""
    choices: Choices = field(default_factory=Choices)
    descent: Values = field(default_factory=dict)
    _latest: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def offer(self, source: Source) -> None:
        if self.source and self.source.name == source.name:
            source.options = self.source.options
        self.offered = source

    def read(self) -> None:
        if self.offered:
            self.offered.read()
            if not self.offered.refusal:
                self.source, self.offered = self.offered, None
        if self.source:
            self.source.read()

    def dismiss_offer(self) -> None:
        self.offered = None

    def close(self) -> None:
        """Let go of the table. The choices stay, for another with the same columns."""
        self.source = self.offered = None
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

    def latest(self, name: str, depends_on: object, make: Callable[[], Result]) -> Result:
        """A cache of one result for each name."""
        if name not in self._latest or self._latest[name][0] != depends_on:
            self._latest[name] = depends_on, make()
        return self._latest[name][1]


def workspace() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())

"""How reading and fitting say no."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from slopewise.reading.options import Options


class Refusal(Exception):
    """Input that cannot be used. The message names the cause and the next step.

    >>> try:
    ...     slopewise.fit({"x": [1, 2, 3], "y": [2, 4, 7]}, degree=0)
    ... except slopewise.Refusal as refusal:
    ...     print(refusal)
    degree: Expected a whole number from 1 to 10, but got 0.
    """

    keyword = ""
    """In Python, the keyword or argument that it is about."""

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        self.flag = flag
        """The command line's option for that step, if it has one."""

    @property
    def flags(self) -> list[str]:
        """Some steps have a choice of two options."""
        return self.flag.split(", ") if self.flag else []


@dataclass(frozen=True)
class Answer:
    label: str
    flag: str
    options: Options
    """The options with which to read the file again."""
    keywords: dict[str, Any] = field(default_factory=dict, compare=False)
    """In Python, what to add to the call."""


class Question(Refusal):
    """Something that a file cannot settle. It is raised if the fit depends on the answer.

    >>> with open("costs.csv", "w") as file:
    ...     print("day,cost", "01/02/2024,5", "03/04/2024,8", "05/06/2024,9", sep="\\n", file=file)
    >>> try:
    ...     slopewise.fit("costs.csv")
    ... except slopewise.Question as question:
    ...     print([answer.keywords for answer in question.answers])
    [{'date_order': 'dmy'}, {'date_order': 'mdy'}]
    """

    def __init__(self, message: str, answers: Sequence[Answer] = ()) -> None:
        super().__init__(message)
        self.answers = list(answers)


@contextmanager
def about(flag: str) -> Iterator[None]:
    """A refusal in the block that names no option is about this one."""
    try:
        yield
    except Refusal as refusal:
        refusal.flag = refusal.flag or flag
        raise


def quoted(text: str) -> str:
    """A user's text, short and on one line, for a message."""
    text = "".join(each for each in " ".join(text.split()) if each.isprintable())
    return f"'{text if len(text) <= 60 else text[:60] + '…'}'"

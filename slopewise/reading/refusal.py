"""How reading and fitting say no."""

from dataclasses import dataclass

from slopewise.reading.options import Options


class Refusal(Exception):
    """Input that cannot be used. The message names the cause and the next step."""

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        self.flag = flag
        """The command line's option for that step, if it has one."""


@dataclass(frozen=True)
class Answer:
    label: str
    flag: str
    options: Options
    """The options with which to read the file again."""


class Question(Refusal):
    """Something about a column that the file cannot settle. It is raised if the fit uses it."""

    def __init__(self, message: str, answers: list[Answer]) -> None:
        super().__init__(message)
        self.answers = answers


def quoted(text: str) -> str:
    """A user's text, short and on one line, for a message."""
    text = "".join(each for each in " ".join(text.split()) if each.isprintable())
    return f"'{text if len(text) <= 60 else text[:60] + '…'}'"

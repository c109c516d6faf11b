"""The loss and the update rule as MathML, in the letters and convention of a user's course."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.descent import Run
from core.method import SCHEDULES
from core.problem import Convention
from slopewise.views.descent.subject import Subject
from slopewise.views.text.numbers import brief

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
TOKEN = re.compile(
    r"(?P<slot>\[[^]]+\])|(?P<fraction>\{[^}]+\})|(?P<mn>\d+(\.\d+)?(e[-+]\d+)?)"
    r"|(?P<mi>(cos|[A-Za-zα-ωŷ])[₀-₉]*)|(?P<mtext>“[^”]+”|[²ᵗ⁻¹]+)|(?P<mo>\S)"
)


@dataclass(frozen=True)
class Notation:
    title: str
    slope: str
    intercept: str
    weights: str
    """All the slopes together."""

    def names(self, subject: Subject) -> list[str]:
        """A letter for each coefficient."""
        first = [self.intercept] * subject.problem.scaling.intercept
        count = len(subject.terms) - len(first)
        numbered = [f"{self.weights}{at}".translate(SUBSCRIPTS) for at in range(1, count + 1)]
        return first + ([self.slope] if count == 1 else numbered)


NOTATIONS = {
    "wb": Notation("w and b", "w", "b", "w"),
    "theta": Notation("θ₁ and θ₀", "θ₁", "θ₀", "θ"),
}


def _elements(text: str) -> str:
    def element(match: re.Match[str]) -> str:
        kind, token = match.lastgroup, match[0]
        if kind == "slot":
            return f'<mn data-slot="{token[1:-1]}"></mn>'
        if kind == "fraction":
            parts = (f"<mrow>{_elements(part)}</mrow>" for part in token[1:-1].split("|"))
            return f"<mfrac>{''.join(parts)}</mfrac>"
        style = ' stretchy="false" largeop="false"' if kind == "mo" else ""
        return f"<{kind}{style}>{token.strip('“”')}</{kind}>"

    return "".join(map(element, TOKEN.finditer(text)))


def math(text: str) -> str:
    """From a formula of our own: {a|b} is a fraction, [name] a slot, and “words” are text."""
    return f'<math displaystyle="true">{_elements(text)}</math>'


def chain(text: str) -> str:
    """As `math`, but a narrow screen may break it before any equals sign."""
    return f"<div>{''.join(map(math, re.split(' (?== )', text)))}</div>"


def side_by_side(texts: Iterable[str]) -> str:
    return f'<div class="sw-several">{"".join(map(math, texts))}</div>'


def derivative(letter: str) -> str:
    return f"{{∂L|∂{letter}}}"


def factor(convention: Convention, times: int, count: str = "n") -> str:
    """What stands before the sum: in the loss at 1 time, and in its derivative at 2."""
    value = times * convention.multiplier
    if not convention.is_mean:
        return "" if value == 1 else f"{value:g}"
    return f"{{{value:g}|{count}}}" if value >= 1 else f"{{1|{1 / value:g}{count}}}"


def update_rule(run: Run, letter: str) -> list[str]:
    """The optimizer's own lines, and what their letters stand for."""
    method, kind = run.method, run.method.kind
    lines = [line.replace("θ", letter) for line in kind.rule]
    lines.append("g = ∇L" + "“\u00a0of the batch”" * bool(method.batch_size))
    lines += [f"β = {method.momentum:g}"] * kind.has_momentum
    return lines


def rate_lines(run: Run) -> list[str]:
    rule, rate = SCHEDULES[run.method.schedule].rule, brief(run.learning_rate, 6)
    return ([rule, f"α₀ = {rate}"] if rule else [f"α = {rate}"]) * run.method.kind.has_rate


def rule_of(subject: Subject, run: Run, notation: Notation) -> list[str]:
    intercept, x = subject.problem.scaling.intercept, "z" if subject.is_rescaled else "x"
    is_single = len(subject.terms) == 1 + intercept
    slope = notation.slope if is_single else notation.weights
    model = f"{slope}{'' if is_single else '·'}{x}" + f" − {notation.intercept}" * intercept
    lines = update_rule(run, notation.weights)
    if run.method.optimizer == "plain":
        letters = [slope, *[notation.intercept] * intercept]
        lines = [f"{each} ← {each} − α {derivative(each)}" for each in letters]
    lines += [f"L = {factor(subject.problem.convention, 1)} ∑ (y − {model})²", *rate_lines(run)]
    return list(map(math, lines + ["z = “the features, rescaled”"] * subject.is_rescaled))

"""One step worked out with its numbers, as a student would on paper."""

import re

import numpy as np

from core import Array, Indices
from core.batches import batch_gradient
from core.descent import Run, memory_at
from core.method import SCHEDULES
from stage.payload import Cell, Readout, Slot
from views.formulas import SUBSCRIPTS, Notation, chain, derivative, factor
from views.look import shortened
from views.numbers import brief
from views.subject import Subject

MOST_ROWS = 10


def _written(value: float) -> str:
    """NaN is left blank."""
    return "" if value != value else f"{value:z.6g}".replace("-", "−", int(value < 0))


class _Columns(dict[str, list[str]]):
    def slot(self, values: Array, bracketed: bool = False) -> str:
        """Keep a number for each frame, and give the name of their column."""
        texts = map(_written, values.tolist())
        self[name := f"hand {len(self)}"] = [
            f"({text})" if bracketed and text[:1] == "−" else text for text in texts
        ]
        return name


def _inputs(subject: Subject) -> list[str]:
    """What each coefficient multiplies."""
    x, intercept = "z" if subject.is_rescaled else "x", subject.problem.scaling.intercept
    count = len(subject.terms) - intercept
    return [""] * intercept + [
        f"{x}{at if count > 1 else ''}".translate(SUBSCRIPTS) for at in range(1, count + 1)
    ]


def _meanings(subject: Subject, letters: list[str], shown: list[int]) -> str:
    scaling = subject.problem.scaling
    if not subject.is_line:
        return (
            "; ".join(
                f"{letters[at]} is for {shortened(subject.coordinates[at], 40)}" for at in shown
            )
            + "."
        )
    name = shortened(subject.inputs[0].label, 40)
    if not subject.is_rescaled:
        return "" if name == "x" else f"x is {name}."
    shift, scale = float(scaling.centres[0]), brief(scaling.scales[0], 6)
    top = f"({name} {'−' if shift > 0 else '+'} {brief(abs(shift), 6)})" if shift else name
    return f"z = {top} / {scale}, and the coefficients here are those of z."


def _table(
    subject: Subject, now: Array, batches: list[Indices], shown: list[int], columns: _Columns
) -> tuple[list[str], list[list[Cell]]]:
    """The rows that each step reads. Under a short batch, the rest stay blank."""
    inputs, read = _inputs(subject), batches or [np.arange(subject.rows)] * len(now)
    shown, width = [at for at in shown if inputs[at]], max(map(len, read))
    design, observed = subject.problem.some_rows(
        np.concatenate([np.resize(np.sort(r), width) for r in read])
    )
    blanks = np.where(np.arange(width) < np.array([[len(rows)] for rows in read]), 1.0, np.nan)
    design = design.reshape(len(now), width, -1) * blanks[..., None]
    observed = observed.reshape(blanks.shape) * blanks
    predicted = np.einsum("frc,fc->fr", design, now)
    errors, features = predicted - observed, [design[..., at] for at in shown]
    summed = [errors, *(errors * each for each in features)]
    rows: list[list[Cell]] = [
        [Slot(columns.slot(each[:, row])) for each in (*features, observed, predicted, *summed)]
        for row in range(width)
    ]
    rows.append(
        [
            "sum",
            *[""] * (len(shown) + 1),
            *(Slot(columns.slot(np.nansum(each, axis=1))) for each in summed),
        ]
    )
    names = [inputs[at] for at in shown]
    return [*names, "y", "ŷ", "ŷ − y", *(f"(ŷ − y) {name}" for name in names)], rows


def _memory_lines(
    subject: Subject,
    run: Run,
    steps: Indices,
    gradients: Array,
    letters: dict[int, str],
    columns: _Columns,
) -> list[str]:
    """The lines of the rule that renew the memory, with each coefficient's numbers put in."""
    kind = run.method.kind
    # Conjugate gradient's memory mixes the coefficients, so it has no line for just one.
    rules = dict(line.split(" ← ") for line in kind.rule[: kind.memories * kind.has_rate])
    if not rules:
        return []
    ends = np.column_stack([steps, np.minimum(steps + 1, run.steps)]).ravel()
    memory = memory_at(subject.problem, run, ends)
    known = dict(zip(["g", *rules], [gradients, *memory[:, ::2]], strict=True))
    renewed = np.where((steps < run.steps)[:, None], memory[:, 1::2], np.nan)

    def filled(rule: str, at: int) -> str:
        rule = re.sub(r"(?<=\d) (?=[a-z])", " × ", rule.replace("β", f"{run.method.momentum:g}"))
        return re.sub(r"\b[a-z]", lambda m: f"[{columns.slot(known[m[0]][:, at], True)}]", rule)

    return [
        f"“for {letter}:\u00a0” {name} ← {filled(rule, at)} = [{columns.slot(values[:, at])}]"
        for at, letter in letters.items()
        for (name, rule), values in zip(rules.items(), renewed, strict=True)
    ]


def worked_step(
    subject: Subject,
    run: Run,
    steps: Indices,
    batches: list[Indices],
    shown: list[int],
    notation: Notation,
) -> tuple[Readout, dict[str, list[str]]]:
    """For the coefficients shown, from each of these steps to the next. `batches` may be empty."""
    problem, method, columns = subject.problem, run.method, _Columns()
    now, letters, inputs = run.coefficients[steps], notation.names(subject), _inputs(subject)
    gradients, counts = problem.gradient(now), np.full(len(steps), subject.rows)
    if batches:
        pairs = zip(batches, now, strict=True)
        gradients = np.array(
            [batch_gradient(problem, *problem.some_rows(r), at) for r, at in pairs]
        )
        counts = np.array([len(rows) for rows in batches])
    weights = np.array([2 * problem.convention.weight(count) / count for count in counts.tolist()])
    share = SCHEDULES[method.schedule].share
    rates = run.learning_rate * np.array(
        [share(step, run.planned_steps) for step in steps.tolist()]
    )
    columns["hand count"] = [f"{count:,}" for count in counts.tolist()]
    columns["hand next"] = [
        f"{step + 1:,}" + ", if the run went on" * (step == run.steps) for step in steps.tolist()
    ]

    def slot(values: Array, bracketed: bool = False) -> str:
        return f"[{columns.slot(values, bracketed)}]"

    terms = [
        f"{letters[at]} {inputs[at]}" for at in (shown if len(letters) <= 2 else sorted(shown))
    ]
    formulas = ["ŷ = " + " + ".join(terms) + " + …" * (len(letters) > 2)]
    general, counted = (factor(problem.convention, 2, n) for n in ("n", "[hand count]"))
    for at in shown:
        total = slot(gradients[:, at] / weights, bracketed=True)
        formulas.append(
            f"{derivative(letters[at])} = {general} ∑ (ŷ − y) {inputs[at]} = {counted} × {total} "
            f"= {slot(gradients[:, at])}"
        )
    later = np.vstack([run.coefficients, np.full(len(letters), np.nan)])[steps + 1]
    if method.optimizer != "plain":
        formulas += [line.replace("θ", notation.weights) for line in method.kind.rule]
        named = {at: letters[at] for at in shown}
        formulas += _memory_lines(subject, run, steps, gradients, named, columns)
    for at in shown:
        letter, value = letters[at], slot(now[:, at])
        if method.optimizer == "plain":
            formulas.append(
                f"{letter} ← {letter} − α {derivative(letter)} = {value} − {slot(rates)} × "
                f"{slot(gradients[:, at], True)} = {slot(now[:, at] - rates * gradients[:, at])}"
            )
        else:
            move = slot(now[:, at] - later[:, at], True)
            formulas.append(f"{letter} ← {value} − {move} = {slot(later[:, at])}")

    lines: list[list[str | Slot]] = [["From step ", Slot("step text"), " to ", Slot("hand next")]]
    remarks = [_meanings(subject, letters, shown), "The sums are over the batch." * bool(batches)]
    header: list[str] = []
    rows: list[list[Cell]] = []
    if counts.max() <= MOST_ROWS:
        header, rows = _table(subject, now, batches, shown, columns)
    else:
        remarks.append(f"With {MOST_ROWS} rows or fewer in a step, each is worked out too.")
    lines.append([" ".join(filter(None, remarks))])
    return Readout(lines, header, rows, list(map(chain, formulas))), columns

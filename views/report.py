"""A fit as the command line prints it: for a program, and for a person."""

from typing import Any

from core.descent import Run, step_limit
from fitting.model import Model
from fitting.training import Plan, problem_of
from reading.table import Table
from views import notes
from views.equation import equation_of
from views.numbers import counted
from views.verdict import Assessment, assess

PLAIN_KINDS = ("number", "number, decimal point")


def verdict_of(model: Model, plan: Plan, run: Run) -> Assessment:
    problem = problem_of(model, plan)
    advice = "standardise the features"
    if plan.standardise:
        advice = "some features nearly repeat others, but the exact answer stands"
    return assess(problem, model.terms, run, step_limit(problem), advice)


def headline(name: str, model: Model) -> list[str]:
    facts = [f"{notes.r_squared_label(model)} {model.r_squared:.4f}", notes.rows_note(model)]
    if others := sum(len(each.lines) for each in model.omissions if not each.was_data):
        facts.append(f"{counted(others, 'other line')} skipped")
    if model.redundant:
        facts.append(f"left out {', '.join(model.redundant)}")
    return [str(equation_of(model)).replace("\n", ", "), " · ".join([*facts, name])]


def term_rows(model: Model, plan: Plan, run: Run) -> list[dict[str, Any]]:
    """Every term that was asked for, with None for all that is undefined."""
    reached = problem_of(model, plan).scaling.to_original(run.coefficients[-1])
    columns = {
        "estimate": model.problem.estimates,
        "std_error": model.std_errors,
        "descent": reached,
    }
    rows, index, terms = [], 0, model.terms
    for name in model.asked:
        is_kept = terms[index : index + 1] == [name]
        numbers = {
            k: float(v[index]) if is_kept and v is not None else None for k, v in columns.items()
        }
        rows.append({"name": name, **numbers})
        index += is_kept
    return rows


def as_json(table: Table, model: Model, plan: Plan, run: Run) -> dict[str, Any]:
    equation = equation_of(model)
    return {
        "target": model.target,
        "rows_used": model.summary.rows,
        "rows_dropped": model.rows_dropped,
        "r_squared": model.r_squared,
        "mse": model.problem.least_loss,
        "equation": equation.formula,
        "terms": term_rows(model, plan, run),
        "descent": {
            "verdict": run.verdict,
            "steps": run.steps,
            "learning_rate": run.learning_rate,
            "message": verdict_of(model, plan, run).sentence,
        },
        "left_out": [{"reason": o.reason, "lines": o.lines.tolist()} for o in model.omissions],
        "notes": [
            notes.layout_note(table),
            *map(notes.omission_note, model.omissions),
            *notes.model_notes(model),
            *equation.definitions,
        ],
    }


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]


def term_table(model: Model, plan: Plan, run: Run) -> list[list[str]]:
    rows = [["term", "exact", "std error", "descent"]]
    for name, *numbers in (row.values() for row in term_rows(model, plan, run)):
        rows.append([name, *("-" if each is None else f"{each:.8g}" for each in numbers)])
    return rows


def summary_lines(model: Model, plan: Plan, run: Run) -> list[str]:
    features = "standardised" if plan.standardise else "raw"
    return [
        f"{notes.r_squared_label(model)} {model.r_squared:.6f}, "
        f"MSE {model.problem.least_loss:.8g}, {notes.rows_note(model)}.",
        f"Descent: {counted(run.steps, 'step')} at learning rate {run.learning_rate:g}, "
        f"on {features} features.",
        verdict_of(model, plan, run).sentence,
    ]


def as_text(table: Table, model: Model, plan: Plan, run: Run) -> str:
    used = [model.target, *(feature.name for feature in model.features)]
    kinds = {name: notes.column_note(table.column(name)) for name in used}
    reading = [
        notes.layout_note(table),
        *(f"{name}: {kind}." for name, kind in kinds.items() if kind not in PLAIN_KINDS),
        *map(notes.omission_note, model.omissions),
        *notes.model_notes(model),
    ]
    paragraphs = [
        [str(equation_of(model))],
        _aligned(term_table(model, plan, run)),
        summary_lines(model, plan, run),
        reading,
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)

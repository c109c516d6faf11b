"""A whole fit as one HTML page, which needs nothing else to open and to play."""

from html import escape

from slopewise.fitting.analysis import Analysis
from slopewise.fitting.training import Training
from slopewise.stage.standalone import embedded, standalone_page
from slopewise.views.charts.results.diagnostic_charts import diagnostic_charts
from slopewise.views.charts.results.estimate_chart import estimate_charts
from slopewise.views.charts.results.holdout_charts import holdout_charts
from slopewise.views.descent import single_run
from slopewise.views.descent.model_subject import can_draw_raw, first_framing, subject_of
from slopewise.views.exports import html_table
from slopewise.views.text import notes, report, tables
from slopewise.views.text.equation import equation_of
from slopewise.views.text.findings import advice_on, all_clear

STYLE = """
main { max-width: 1340px; margin: auto; font: 15px/1.45 system-ui, sans-serif; }
main > :is(h1, h2, p, pre, .slopewise-table) { margin: 0.7rem 4px; overflow-wrap: anywhere; }
main > h2 { margin-top: 2rem; }
main > pre { font-size: 1.1rem; white-space: pre-wrap; }
main { --stage-top: 130px; }
"""


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def _table(label: str, rows: tables.Rows, has_prose: bool = False) -> str:
    return html_table.html_table(label, rows, has_prose=has_prose) if len(rows) > 1 else ""


def _stage(analysis: Analysis, training: Training) -> str:
    if not (training.plan.standardise or can_draw_raw(training.model)):
        return _paragraphs(
            "The descent is not drawn: with raw powers this high, rounding distorts it."
        )
    subject, framing = (
        subject_of(analysis, training.plan.standardise, training.plan.loss),
        first_framing(training),
    )
    motion = single_run.motion(subject, framing, training.run, report.verdict_of(training))
    return embedded(single_run.scene(subject, framing), motion)


def report_page(analysis: Analysis, training: Training) -> bytes:
    model = analysis.model
    findings = "".join(
        f"<p><strong>{escape(each.title)}.</strong> {escape(each.evidence)} "
        f"{escape(each.next_step)}</p>"
        for each in advice_on(analysis)
    )
    sections = {
        "Coefficients": [
            _table("Coefficients", tables.term_table(analysis, training)),
            _paragraphs(tables.errors_note(analysis), *report.descent_notes(training)),
            _table("Statistics", tables.statistics_table(analysis), has_prose=True),
            embedded(estimate_charts(analysis)),
        ],
        "Findings": [
            findings or _paragraphs(all_clear(analysis)),
            embedded(diagnostic_charts(analysis)),
            _table("Variance inflation", tables.inflation_table(analysis), has_prose=True),
        ],
    }
    if lines := tables.holdout_notes(analysis):
        sections["Hold-out"] = [_paragraphs(*lines), embedded(holdout_charts(analysis, training))]
    sections["How it was read"] = [_paragraphs(*notes.reading_notes(analysis.table, model))]
    title = f"A least-squares fit of {model.target}"
    body = [
        f"<h1>{escape(title)}</h1><pre>{escape(str(equation_of(model)))}</pre>",
        _paragraphs(" ".join([f"{notes.rows_note(model)}.", *notes.set_aside_notes(model)])),
        _stage(analysis, training),
        *(f"<h2>{heading}</h2>{''.join(parts)}" for heading, parts in sections.items()),
    ]
    return standalone_page(title, "\n".join(body), STYLE + html_table.STYLE).encode()

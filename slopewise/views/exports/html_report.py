"""A whole fit as one HTML page, which needs nothing else to open and to play."""

from html import escape

from slopewise.fitting.analysis import Analysis
from slopewise.fitting.training import Training
from slopewise.stage.standalone import embedded, standalone_page
from slopewise.views.charts.results.diagnostic_charts import diagnostic_charts
from slopewise.views.charts.results.estimate_chart import estimate_charts
from slopewise.views.charts.results.holdout_charts import holdout_charts
from slopewise.views.exports import html_table
from slopewise.views.exports.html_parts import NOT_DRAWN, descent, findings, paragraphs, table
from slopewise.views.text import notes, report, tables
from slopewise.views.text.equation import equation_of

STYLE = """
main { max-width: 1340px; margin: auto; font: 15px/1.45 system-ui, sans-serif; }
main > :is(h1, h2, p, pre, .slopewise-table) { margin: 0.7rem 4px; overflow-wrap: anywhere; }
main > h2 { margin-top: 2rem; }
main > pre { font-size: 1.1rem; white-space: pre-wrap; }
main { --stage-top: 130px; }
"""


def report_page(analysis: Analysis, training: Training) -> bytes:
    model = analysis.model
    sections = {
        "Coefficients": [
            table("Coefficients", tables.term_table(analysis, training)),
            paragraphs(tables.errors_note(analysis), *report.descent_notes(training)),
            table("Statistics", tables.statistics_table(analysis), has_prose=True),
            embedded(estimate_charts(analysis)),
        ],
        "Findings": [
            findings(analysis),
            embedded(diagnostic_charts(analysis)),
            table("Variance inflation", tables.inflation_table(analysis), has_prose=True),
        ],
    }
    if lines := tables.holdout_notes(analysis):
        sections["Hold-out"] = [paragraphs(*lines), embedded(holdout_charts(analysis, training))]
    sections["How it was read"] = [paragraphs(*notes.reading_notes(analysis.table, model))]
    title = f"A least-squares fit of {model.target}"
    body = [
        f"<h1>{escape(title)}</h1><pre>{escape(str(equation_of(model)))}</pre>",
        paragraphs(" ".join([f"{notes.rows_note(model)}.", *notes.set_aside_notes(model)])),
        descent(analysis, training) or paragraphs(NOT_DRAWN),
        *(f"<h2>{heading}</h2>{''.join(parts)}" for heading, parts in sections.items()),
    ]
    return standalone_page(title, "\n".join(body), STYLE + html_table.STYLE).encode()

"""A table of plain text. Streamlit's own would render Markdown, or export cells as formulas."""

from html import escape

import streamlit as st

LONGEST = 60
STYLE = """<style>
.slopewise-table { overflow: auto; max-height: 32rem; font-variant-numeric: tabular-nums; }
.slopewise-table table { border-collapse: collapse; }
.slopewise-table :is(th, td) {
  padding: 0.2rem 0.8rem; border-bottom: 1px solid #8884; text-align: right; white-space: nowrap;
}
.slopewise-table :is(th, td):first-child { padding-left: 0; text-align: left; }
.slopewise-table thead tr + tr th { font-size: 0.85em; font-weight: 400; opacity: 0.75; }
</style>"""


def _rows(rows: list[list[str]], tag: str) -> str:
    def cell(text: str) -> str:
        return f"<{tag}>{escape(text if len(text) <= LONGEST else text[:LONGEST] + '…')}</{tag}>"

    return "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)


def show_table(label: str, header: list[list[str]], rows: list[list[str]]) -> None:
    parts = f"<thead>{_rows(header, 'th')}</thead><tbody>{_rows(rows, 'td')}</tbody>"
    table = f'<table aria-label="{escape(label)}">{parts}</table>'
    st.html(f'<div class="slopewise-table" tabindex="0">{table}</div>{STYLE}')

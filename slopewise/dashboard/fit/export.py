"""The Export tab. A file is made only when its button is pressed."""

import mimetypes
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from slopewise.dashboard.stage import current_training
from slopewise.fitting.analysis import Analysis
from slopewise.views.exports.exports import EXPORTS
from slopewise.views.text.notes import set_aside_notes


def download(label: str, source_name: str, ending: str, make: Callable[[], bytes]) -> None:
    stem = re.sub(r"\W+", "-", PurePath(source_name).stem)[:60].strip("-") or "fit"
    kind = mimetypes.guess_type(ending)[0]
    st.download_button(label, make, f"{stem}-{ending}", kind, on_click="ignore", width=220)


def show_exports(analysis: Analysis, name: str) -> None:
    training = current_training(analysis.model)
    for export in EXPORTS.values():
        with st.container(horizontal=True, vertical_alignment="center"):
            download(export.label, name, export.file_name, partial(export.make, analysis, training))
            st.markdown(export.holds, width="stretch")
        if note := export.note(training):
            st.text(note)
    if notes := set_aside_notes(analysis.model):
        st.text(" ".join([*notes, "Every file says so."]))

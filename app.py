"""The dashboard: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from fitting.blas import use_one_blas_thread
from ui.privacy import keep_private
from ui.reconnect import watch_connection
from ui.routes import routes
from ui.uploads import avoid_copies, forget_old_widgets, note_beginnings
from ui.visits import tidying


def main() -> None:
    st.set_page_config(page_title="Slopewise", layout="wide")
    st.logo(Path(__file__).parent / "ui" / "logo.svg")
    pages = [
        st.Page("pages/explore.py", title="Explore", default=True),
        st.Page("pages/fit.py", title="Fit your data", url_path="fit"),
        st.Page("pages/compare.py", title="Compare", url_path="compare"),
        st.Page("pages/lessons.py", title="Lessons", url_path="lessons"),
    ]
    page = st.navigation(pages, position="top")
    st.session_state["has arrived"] = st.session_state.get("page") != page.title
    st.session_state["page"] = page.title
    watch_connection()
    page.run()


keep_private()
avoid_copies()
forget_old_widgets()
note_beginnings()
use_one_blas_thread()
app = st.App(main, routes=routes(page_paths=["", "fit", "compare", "lessons"]), lifespan=tidying)

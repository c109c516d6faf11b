"""What a page tells the server: that its connection is back, or that it has been closed."""

import streamlit as st

from slopewise.dashboard import patches
from slopewise.dashboard.work.workspace import visit

LEAVE_ROUTE = "slopewise/leave"
SCRIPT = """
export default ({ data, parentElement, setStateValue }) => {
  parentElement.closest(".st-key-reconnect").style.display = "none";
  // A page that the browser keeps for its Back button may return.
  window.onpagehide = (event) => event.persisted || navigator.sendBeacon(data);
  watchConnection(() => setStateValue("back", Date.now()));
};
"""


def watch_connection() -> None:
    """After a lost connection, Streamlit leaves the old page up even if its session is gone.

    A rerun brings the page back from its URL and its visit, or says what it has lost. And the
    server cannot tell a closed page, whose tables it can release, from a lost connection.
    """
    script = patches.WATCH_CONNECTION + SCRIPT
    watcher = st.components.v2.component("slopewise_reconnect", js=script, isolate_styles=False)
    address = f"./{LEAVE_ROUTE}/{visit().token}"
    watcher(key="reconnect", data=address, height=0, on_back_change=lambda: None)

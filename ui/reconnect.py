"""After a lost connection, Streamlit leaves the old page up even if its session is gone."""

import streamlit as st

WATCH = """
export default ({ parentElement, setStateValue }) => {
  parentElement.closest(".stElementContainer").style.display = "none";
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setStateValue("back", Date.now());
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
};
"""


def rerun_on_reconnect() -> None:
    """The page then comes back from its URL, or says what it has lost."""
    watcher = st.components.v2.component("slopewise_reconnect", js=WATCH, isolate_styles=False)
    watcher(key="reconnect", height=0, on_back_change=lambda: None)

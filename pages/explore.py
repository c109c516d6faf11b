"""Explore: made-up data with a known line, and the descent that looks for it."""

import streamlit as st

from ui.explore import RULES, Exploration
from ui.link import linked_settings
from ui.stage import show_stage, take_request


@st.fragment
def explore() -> None:
    request = take_request("explore")
    settings = linked_settings("explore", RULES, request)
    show_stage("explore", request, Exploration(settings).act, settings.sharing)


explore()

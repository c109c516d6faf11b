"""Explore: made-up data with a known line, and the descent that looks for it."""

import streamlit as st

from slopewise.dashboard.stage import show_stage, take_request
from slopewise.screens.explore import RULES, Explore
from slopewise.screens.link import linked_settings


@st.fragment
def explore() -> None:
    request = take_request("explore")
    settings = linked_settings("explore", RULES, request)
    show_stage("explore", request, Explore(settings).update, settings.sharing)


explore()

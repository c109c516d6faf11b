"""Compare: up to six descents race from one start."""

import streamlit as st

from slopewise.dashboard.stage import show_stage, take_request
from slopewise.screens.compare.race import Race
from slopewise.screens.compare.race_settings import RULES
from slopewise.screens.link import linked_settings


@st.fragment
def compare() -> None:
    request = take_request("compare")
    settings = linked_settings("compare", RULES, request)
    show_stage("compare", request, Race(settings).update, settings.sharing)


compare()

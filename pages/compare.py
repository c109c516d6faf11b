"""Compare: up to six descents race from one start."""

import streamlit as st

from ui.link import linked_settings
from ui.race import Race
from ui.race_settings import RULES
from ui.stage import show_stage, take_request


@st.fragment
def compare() -> None:
    request = take_request("compare")
    settings = linked_settings("compare", RULES, request)
    show_stage("compare", request, Race(settings).act, settings.sharing)


compare()

"""Lessons: short guided ones on the live stage, each read from a file."""

from dataclasses import replace

import streamlit as st

from slopewise.dashboard.markdown import literal
from slopewise.dashboard.stage import show_stage, take_request
from slopewise.screens import settings
from slopewise.screens.lessons.files import library
from slopewise.screens.lessons.lesson import LessonScreen, Place
from slopewise.screens.lessons.parts import Lesson
from slopewise.screens.link import linked_settings, restore_link
from slopewise.stage.exchange import Request


def find_place(lessons: dict[str, Lesson], request: Request) -> tuple[Place, dict[str, str]]:
    """Moving on clears the student's changes from the URL, unless the later part keeps them."""
    table, query = Place.table(lessons), st.query_params.to_dict()
    linked, wrong = settings.read(table, query)
    moves, _ = settings.read(table, request.values)
    fresh = (
        {"part": 1, "guess": 0} if "lesson" in moves else {"guess": 0} if "part" in moves else {}
    )
    linked = settings.defaults(table) | linked
    before, place = (
        Place(lessons, str(each["lesson"]), each["part"], each["guess"])
        for each in (linked, linked | fresh | moves)
    )
    if moves:
        is_beside = place.name == before.name and abs(place.index - before.index) == 1
        later = max(place, before, key=lambda each: each.index)
        keeps = "guess" in moves or (is_beside and later.part.keeps)
        kept = {key: value for key, value in query.items() if keeps and key in place.rules.table}
        st.query_params.from_dict(place.query | kept)
    return place, wrong


@st.fragment
def teach(lessons: dict[str, Lesson]) -> None:
    request = take_request("lessons")
    restore_link("lessons")
    place, wrong = find_place(lessons, request)
    if request.values.keys() & Place.table(lessons):
        request = replace(request, values={})
    current = linked_settings("lessons", place.rules, request, wrong)
    show_stage("lessons", request, LessonScreen(place, current).update, current.sharing)


found, faults = library()
if faults:
    st.warning("  \n".join(map(literal, faults)))
teach(found)

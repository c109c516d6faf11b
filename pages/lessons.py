"""Lessons: short guided ones on the live stage, each read from a file."""

from slopewise.dashboard.stage import show_screen

show_screen("lessons")

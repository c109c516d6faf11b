"""Explore: made-up data with a known line, and the descent that looks for it."""

from slopewise.dashboard.stage import show_screen

show_screen("explore")

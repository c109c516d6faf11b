"""Compare: up to six descents race from one start."""

from slopewise.dashboard.stage import show_screen

show_screen("compare")

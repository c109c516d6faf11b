"""Lessons: their files, and each part on the stage."""

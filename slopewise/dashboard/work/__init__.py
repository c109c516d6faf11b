"""A visitor's tables, and the work on each."""

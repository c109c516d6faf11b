"""A table's columns and the user's choices, into a fitted model and a descent towards it."""

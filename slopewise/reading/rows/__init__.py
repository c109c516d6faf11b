"""Which rows of a table are observations."""

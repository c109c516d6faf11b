"""Checks of a fit: patterns in its residuals, stray rows, overlap and the hold-out."""

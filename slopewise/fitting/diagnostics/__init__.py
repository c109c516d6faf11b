"""Checks of a fit: patterns in its residuals, outliers, overlap and the hold-out."""

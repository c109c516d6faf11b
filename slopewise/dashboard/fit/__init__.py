"""The controls and tabs of Fit your data."""

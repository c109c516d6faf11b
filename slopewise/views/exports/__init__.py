"""The files that can be taken away from a fit."""

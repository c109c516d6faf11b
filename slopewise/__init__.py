"""Slopewise shows how gradient descent finds the least-squares fit."""

"""Sentences, formulas and tables of text."""

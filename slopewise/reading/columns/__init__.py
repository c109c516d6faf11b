"""A column of text into numbers, dates, times or labels."""

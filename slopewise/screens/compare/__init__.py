"""Compare: several descents from one start."""

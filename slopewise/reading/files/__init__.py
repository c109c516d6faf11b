"""A text file or a workbook into its header and its cells."""

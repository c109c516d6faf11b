"""A file into typed columns. `table.read_table` is the way in.

`text` or `workbook` gives records, `header` finds where the data starts, `cells` gathers it,
`margins` and `totals` set aside the rows that are not data, and `kinds` types the rest.
"""

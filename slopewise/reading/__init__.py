"""A file into typed columns. `table.read_table` is the way in.

`text` or `workbook` gives records, `header` finds where the data starts, and `cells` gathers it.
`margins` and `totals` find the rows that may not be data, and `aside` leaves them out or asks.
`kinds` types each of the other columns when it is first used.
"""

"""The still charts of a table's fit."""

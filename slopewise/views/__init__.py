"""Numbers into what people see: figures for the stage, sentences and printed reports."""

"""The notebook host: a fit or a run as a cell's output, and Explore and Compare as widgets."""

"""The charts of a descent, as Plotly figures with the layers that move over them."""

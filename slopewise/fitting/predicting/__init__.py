"""A fit without its rows: predictions for new ones, and the saved model."""

"""The Streamlit host: widgets, routes and the server."""

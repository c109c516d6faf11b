"""The Streamlit side: settings, URL state, routes, and the stage as a component."""

"""The player that animates a descent in a browser. It knows nothing of Streamlit or of fitting."""

"""The parts of the pages that are made of Streamlit's own widgets."""

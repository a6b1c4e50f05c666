"""Files as people save them, read into a DataFrame."""

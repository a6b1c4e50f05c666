"""One person's work, as a value. Pages read it, and `changes` gives the next one.

It names its files by their content and holds none of them, so it is small: undo is the value
before, and the browser's tab can keep a copy.
"""

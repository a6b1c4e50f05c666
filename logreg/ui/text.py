"""Users' text in Streamlit's Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns addresses into links, and some punctuation into emoji, icons and arrows, after
# Markdown's escapes are undone. An invisible word joiner breaks those patterns up.
_STILL_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    inert = _STILL_ACTIVE.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", inert)

"""The parts of the Room page, and the room's button in every page's header."""

from pathlib import Path

STYLE = Path(__file__).with_name("page.css")

"""The parts of the Lessons page."""

from pathlib import Path

STYLE = Path(__file__).with_name("page.css")
FOCUS_SCRIPT = f"<script>{Path(__file__).with_name('focus.js').read_text('utf-8')}</script>"

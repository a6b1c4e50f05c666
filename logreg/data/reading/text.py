"""Bytes as UTF-8 text."""

import codecs
import re

import pyarrow as pa

from logreg.data.reading.options import Reserve
from logreg.errors import InputError
from logreg.limits import MB

# The detector uses the web's names, which stand for more characters than Python's do.
_WINDOWS_FORMS = {"Shift_JIS": "cp932", "Big5": "cp950", "EUC-KR": "cp949"}
_WINDOWS_FORMS["ISO-8859-4"] = "cp1252"  # No spreadsheet writes it, but Italian looks like it.
# A lone sign says nothing of the language, and would pass for a Polish or Chinese letter.
_LETTER = re.compile(b"[^\0-\x7f%b]|[\x80-\xff]{2}" % "£€°µ±²‘’“”–—\xa0".encode("cp1252"))


def to_utf8(content: bytes, encoding: str | None, reserve: Reserve) -> tuple[bytes, str]:
    """The content in UTF-8, uncopied if it was so already, and the encoding that it had."""
    try:
        encoding = codecs.lookup(encoding or _encoding_of(content)).name
        if encoding != "utf-8":
            reserve(4 * len(content))
            content = content.decode(encoding).encode()
    except (LookupError, UnicodeError):
        raise wrong_encoding(str(encoding)) from None
    return content, encoding


def wrong_encoding(encoding: str) -> InputError:
    return InputError(
        f"The file is not text in {encoding}. Choose another encoding, or else it is not a table."
    )


def _encoding_of(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if content[1:4:2] == b"\0\0":
        return "utf-16-le"
    if content.isascii() or _is_utf8(content):
        return "utf-8"
    import chardetng_py

    name = chardetng_py.detect(_as_prose(content))
    return _WINDOWS_FORMS.get(name, name)


def _as_prose(content: bytes) -> bytes:
    """The first cells with letters beyond ASCII, once each.

    The detector is made for prose. A level on every row would outweigh all the other words.
    """
    start = next(at for at in range(0, len(content), MB) if not content[at : at + MB].isascii())
    cells = re.split(rb'[\r\n\t;,"]+', content[max(0, start - 1000) : start + 2 * MB])
    whole = cells[start > 0 : -1 if start + 2 * MB < len(content) else None]
    return b"".join(cell + b" " for cell in dict.fromkeys(whole) if _LETTER.search(cell))


def _is_utf8(content: bytes) -> bool:
    """Whether the bytes are UTF-8, checked in place since decoding would copy the file."""
    ends = pa.array([0, len(content)]).buffers()[1]
    text = pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(content)])
    try:
        text.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True

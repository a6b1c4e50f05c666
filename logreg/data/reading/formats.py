"""What kind of file some bytes are, whatever its name, and what a refused one is called."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath

from logreg.data.reading.options import Format, Reserve
from logreg.errors import InputError
from logreg.limits import MB, UNPACKED_MB, check_unpacked
from logreg.words import listed, quoted

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
READABLE = "CSV or other text, Excel, OpenDocument, Parquet, SPSS, Stata, SAS or ARFF"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)

_SAS = rb"\0{12}\xc2\xea\x81"
_SIGNATURES: dict[Format, bytes] = {
    "parquet": rb"PAR1",
    "spss": rb"\$FL[23]@|.{0,200}ASCII SPSS PORT FILE",
    "stata": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    "sas": _SAS + rb"\x60|HEADER RECORD\*{7}LIB",
    "arff": rb"(\xef\xbb\xbf)?(\s++|%[^\r\n]*+)*+@(?i:relation)\s",
}
_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh91AY&SY": "bz2", b"\xfd7zXZ": "lzma"}
_REFUSED = {
    "a PDF document": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*",
    "an R data file": rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]",
    "a Feather or Arrow file": rb"ARROW1|FEA1|\xff\xff\xff\xff..\0\0\x10",
    "an SQLite database": rb"SQLite format 3",
    "an Access database": rb"....Standard (Jet|ACE) DB",
    "a MATLAB file": rb"MATLAB \d\.\d MAT",
    "an HDF5 file": rb"\x89HDF",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80([\x02\x03][c\]}(]|[\x04\x05]\x95)",
    "a SAS catalog of formats, with no data": _SAS + rb"\x63",
    "a SAS CPORT file": rb"\*\*COMPRESSED\*\*",
    "a tar archive": rb".{257}ustar",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
}
_REFUSED_TEXT = {
    "a web page (HTML)": rb"<(!doctype html|html|head|body|table|meta|div|style)\b|MIME-Version:",
    "an XML document": rb"<([?!]|svg\b)",
    "a JSON document": rb'[\[\s]*+\{\s*"|\[\s*\[',
    "a Git LFS pointer to a file": rb"version https://git-lfs",
}
# The member that marks each kind of zip archive, or the stream that marks an old Office file.
_REFUSED_PARTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers or Pages document",
}
_REFUSED_STREAMS = {"WordDocument": "a Word document", "PowerPoint Document": "a presentation"}
_NO_TABLE = re.compile(
    r"(^|/)(\.|__MACOSX|(read.?me|licen[cs]e|index|codebook)(\.[a-z]+)?$)"
    r"|\.(md|pdf|docx?|rtf|html?|json|xml|names|png|jpe?g|r|py|ipynb|do|sps|sas|sas7bcat)$",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Unpacked:
    content: bytes
    format: Format
    catalog: bytes | None = None  # SAS keeps value labels in a file of their own.


def unpack(content: bytes, reserve: Reserve) -> Unpacked:
    """The table's own file, out of any archive that holds it."""
    catalog = None
    for _ in range(2):  # As a workbook or a .gz in a .zip.
        module = next(
            (name for start, name in _COMPRESSED.items() if content.startswith(start)), ""
        )
        if module:
            content = _decompressed(content, module, reserve)
        elif content.startswith(ZIP) and not _workbook_format(content):
            content, catalog = _only_table(content, reserve)
    return Unpacked(content, _format_of(content), catalog)


def check_text(utf8: bytes) -> None:
    """Refuses text that is no table, and bytes that are no text."""
    head = utf8[: MB // 16].removeprefix(b"\xef\xbb\xbf").lstrip()
    for name, signature in _REFUSED_TEXT.items():
        if re.match(signature, head, re.IGNORECASE):
            raise _refusal(name)
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 1 + len(head) / 100:
        raise _refusal(None)


def _format_of(content: bytes) -> Format:
    if content.startswith(ZIP):
        if kind := _workbook_format(content):
            return kind
        raise InputError("The archive holds another archive. Unpack it first.")
    if content.startswith(OLD_EXCEL):
        if "Workbook".encode("utf-16-le") not in content:
            for stream, name in _REFUSED_STREAMS.items():
                if stream.encode("utf-16-le") in content:
                    raise _refusal(name)
        return "xls"
    head = content[:MB]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    for name, signature in _REFUSED.items():
        if re.match(signature, head, re.DOTALL):
            raise _refusal(name)
    return "text"


def _refusal(name: str | None) -> InputError:
    subject = f"This is {name}," if name else "This file is"
    return InputError(f"{subject} not a table that can be read. Save the table as {READABLE}.")


def _opened(content: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except ZIP_ERRORS:
        raise InputError("The workbook or zip archive is damaged, or was cut short.") from None


def _workbook_format(content: bytes) -> Format | None:
    """The kind of workbook that a zip archive is, or None if it only holds files."""
    names = set(_opened(content).namelist())
    for part, name in _REFUSED_PARTS.items():
        if part in names:
            raise _refusal(name)
    if "xl/workbook.xml" in names:
        return "xlsx"
    if not {"mimetype", "content.xml"} <= names:
        return None
    if b"spreadsheet" not in _member(_opened(content), "mimetype", 100):
        raise _refusal("an OpenDocument text or presentation")
    return "ods"


def _only_table(content: bytes, reserve: Reserve) -> tuple[bytes, bytes | None]:
    """The one table of a zip archive, and any SAS catalog beside it."""
    archive = _opened(content)
    files = [part.filename for part in archive.infolist() if not part.is_dir()]
    tables = [name for name in files if not _NO_TABLE.search(name)] or files[:1]
    if len(tables) != 1:
        names = listed((quoted(PurePosixPath(name).name) for name in tables), 5)
        raise InputError(
            f"The zip archive holds several files: {names}. Unpack it, and choose the table."
            if tables
            else "The zip archive is empty."
        )
    wanted = tables + [name for name in files if re.search(r"(^|/)[^.]+\.sas7bcat$", name)][:1]
    sizes = [archive.getinfo(name).file_size for name in wanted]
    check_unpacked(sum(sizes))
    reserve(2 * sum(sizes))
    table, *catalog = (_member(archive, *each) for each in zip(wanted, sizes, strict=True))
    return table, catalog[0] if catalog else None


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    if archive.getinfo(name).flag_bits & 1:
        raise InputError("The zip archive has a password. Unpack it first.")
    try:
        with archive.open(name) as stream:
            return stream.read(most)
    except ZIP_ERRORS:
        raise InputError("The zip archive is damaged, or packed in an unusual way.") from None


def _decompressed(content: bytes, module: str, reserve: Reserve) -> bytes:
    """The file unpacked a piece at a time, since the size that it declares cannot be trusted."""
    library, unpacked = import_module(module), io.BytesIO()
    try:
        with library.open(io.BytesIO(content)) as stream:
            while piece := stream.read(8 * MB):
                unpacked.write(piece)
                UNPACKED_MB.check(unpacked.tell() / MB, "Unpacked, the file is")
                reserve(unpacked.tell() + 16 * MB)
    except (EOFError, OSError, zlib.error, getattr(library, "LZMAError", OSError)):
        raise InputError("The compressed file is damaged, or was cut short.") from None
    return unpacked.getvalue()

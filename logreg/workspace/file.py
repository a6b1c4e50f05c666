"""The work file: a ZIP archive of work.json and the files that it names. Nothing in it is run."""

import io
import json
import zlib
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from logreg.errors import InputError
from logreg.limits import MB, MODEL_MB, check_file, check_unpacked
from logreg.memory import Claim
from logreg.settings import Settings
from logreg.validation import FieldError, versioned_json
from logreg.words import quoted
from logreg.workspace.changes import Revision, checked
from logreg.workspace.document import VERSION, from_document, to_document
from logreg.workspace.groups import GROUP_OF, as_texts
from logreg.workspace.shelf import PARSED_SIZE, Shelf
from logreg.workspace.tables import File
from logreg.workspace.value import Workspace

FORMAT = "logreg-work"
SUFFIX = ".logreg"
INDEX = "work.json"
MOST_ENTRIES = 1000  # A workbook inside the archive may show its own.
_ENTRY = b"PK\x01\x02"
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def work_bytes(workspace: Workspace, shelf: Shelf) -> bytes:
    """The work file, with each of the workspace's files that the shelf has."""
    # The experiment's defaults are written out, so that a release which changes one alters nothing.
    texts = as_texts(vars(Settings())) | dict(workspace.texts)
    document = {
        "format": FORMAT,
        "version": VERSION,
        **to_document(replace(workspace, texts=texts)),
    }
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INDEX, json.dumps(document, indent=1, ensure_ascii=False))
        for digest in dict.fromkeys(file.digest for file in workspace.files):
            if file := shelf.files.get(digest):
                archive.writestr(f"files/{digest}", file.content)
    return packed.getvalue()


def is_work_file(name: str, content: bytes) -> bool:
    first_entry = content[30 : 30 + len(INDEX)] if content.startswith(b"PK\x03\x04") else b""
    return name.lower().endswith(SUFFIX) or first_entry == INDEX.encode()


def open_work(content: bytes, shelf: Shelf) -> Revision:
    """The saved workspace, with its files put on the shelf. After an InputError, none is."""
    check_file(len(content))
    try:
        workspace, files = _unpack(content)
    except FieldError as error:
        raise InputError(f"The work file is damaged: {error}") from None
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            "This is not a logreg work file, or it is damaged or cut short. “Save work” makes one."
        ) from None
    trial = replace(shelf, files=shelf.files | files)
    if workspace.source and workspace.source.file.digest in trial.files:
        table = trial.table_of(workspace.source).held_to_specification()
        workspace = replace(workspace, source=trial.add_table(table))
    if workspace.model and workspace.model.digest in trial.files:
        trial.model_of(workspace.model)
    unknown = [quoted(name) for name in workspace.texts if name not in GROUP_OF]
    opened, warnings = checked(workspace, trial.dataset_of, "in the work file")
    shelf.files, shelf.table, shelf.model = trial.files, trial.table, trial.model
    return opened, warnings + [f"Ignored {name}: there is no such setting." for name in unknown[:8]]


def _unpack(content: bytes) -> tuple[Workspace, dict[str, File]]:
    if content.count(_ENTRY) > MOST_ENTRIES:  # Listing them would take memory by itself.
        raise BadZipFile
    with ZipFile(io.BytesIO(content)) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if INDEX not in sizes:
            raise BadZipFile
        check_unpacked(sum(sizes.values()))
        MODEL_MB.check(sizes[INDEX] / MB, f"Its {INDEX} is")
        claim = Claim()
        claim.resize(PARSED_SIZE * sizes[INDEX])
        document = versioned_json(_read(archive, INDEX), "work", FORMAT, VERSION)
        del document["format"], document["version"]
        workspace, files = from_document(document), {}
        for wanted in workspace.files:
            if (entry := f"files/{wanted.digest}") in sizes and wanted.digest not in files:
                claim.resize(sizes[entry])
                unpacked = _read(archive, entry)
                claim.resize(0)
                files[wanted.digest] = file = File(wanted.name, unpacked)
                if file.id != wanted:
                    raise FieldError(entry[:14] + "…", f"is no longer {quoted(wanted.name)}")
    return workspace, files


def _read(archive: ZipFile, name: str) -> bytes:
    """At most the bytes that the entry declares. Python bounds no other method's output."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)

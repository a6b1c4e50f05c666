"""The next workspace when a table arrives or changes, and what to tell its owner."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from logreg.data.design import class_names
from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.model.formula import parse_terms, write_terms
from logreg.settings import UPLOAD, Settings
from logreg.settings.kinds import kinds_of
from logreg.settings.plane import CURRENT
from logreg.words import counted, listed, quoted
from logreg.workspace.changes import DatasetOf, changed, checked, texts_of_data, without
from logreg.workspace.groups import as_texts, kind_of
from logreg.workspace.roles import PARTS, kinds_in
from logreg.workspace.shelf import Shelf
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Source, Workspace

SHARED_COLUMNS = 0.75  # Two files with this share of their columns in common are of one table.


def receive(
    workspace: Workspace, shelf: Shelf, file: File, options: ReadOptions | None = None
) -> tuple[Workspace, str, list[str]]:
    """The workspace on this file, what became of the choices, and a list of warnings.

    Raises InputError, and then nothing has changed.
    """
    old = workspace.source
    if old and old.file.digest == file.id.digest:
        shelf.add_table(Table.of(shelf.files.get(file.id.digest, file), old, shelf.table))
        back, warnings = checked(_turned_to_own(workspace, shelf), shelf.dataset_of, "of the work")
        return back, f"{old.file.name} is loaded, with every choice as it was.", warnings
    table = _opened(file, options, old, shelf.table)
    if old and _is_version_of(old, table.source.columns):
        old_classes = (
            class_names(shelf.table.dataset) if shelf.table and shelf.table.source == old else None
        )
        source = shelf.add_table(table)
        before = _turned_to_own(workspace, shelf)
        after, warnings = on_changed_source(before, source, shelf.dataset_of)
        found = list(_differences(old, table, old_classes))
        words = f"Loaded {file.name} in place of {old.file.name}, and kept your choices. "
        return after, words + " ".join(found), warnings
    source = shelf.add_table(table)
    words = f"Loaded {counted(source.rows, 'row')} from {file.name}"
    if workspace.on_own_table and not old:
        linked, warnings = checked(
            replace(workspace, source=source), shelf.dataset_of, "in the link"
        )
        return linked, f"{words}, with the link's settings.", warnings
    words += (
        ". The solver is now “exact”, so models are fully trained, and the other settings are at "
        "their defaults."
    )
    return on_new_table(workspace, source, shelf.dataset_of), words, []


def _turned_to_own(workspace: Workspace, shelf: Shelf) -> Workspace:
    if workspace.on_own_table:
        return workspace
    return changed(workspace, {"data": UPLOAD, "solver": "exact"}, shelf.dataset_of)[0]


def on_new_table(workspace: Workspace, source: Source, dataset_of: DatasetOf) -> Workspace:
    """The workspace started afresh: what suited the last data would silently spoil this model."""
    fresh = without(workspace, {*kinds_of(Settings), *texts_of_data(workspace)})
    fresh = replace(fresh, source=source, set_aside={}, model=None, new_rows=None)
    return changed(fresh, {"data": UPLOAD, "solver": "exact", "shape": CURRENT}, dataset_of)[0]


def on_changed_source(
    workspace: Workspace, source: Source, dataset_of: DatasetOf
) -> tuple[Workspace, list[str]]:
    """The workspace on the same table with other roles or rows, and the settings that still fit."""
    assert workspace.source
    old, new = workspace.source.specification, source.specification
    workspace = replace(workspace, source=source)
    if old.target != new.target:
        return without(workspace, texts_of_data(workspace)), []
    was, now = kinds_in(old), kinds_in(new)
    touched = {name for name in was | now if was.get(name) != now.get(name)}
    texts, dataset = dict(workspace.texts), dataset_of(workspace)
    if "features" in texts:
        used = {*kind_of("features").parse(texts["features"]), *(now.keys() - was.keys())}
        texts |= as_texts({"features": tuple(name for name in now if name in used)})
    if "terms" in texts and touched:
        with suppress(InputError):  # Then the check below drops them, and says why.
            terms = parse_terms(texts["terms"], dataset.frame, new.target, lambda _: new.features)
            kept = [term for term in terms if touched.isdisjoint(term.columns)]
            texts["terms"] = write_terms(kept, dataset.frame) if kept else ""
    after, warnings = checked(replace(workspace, texts=texts), dataset_of, "of the work")
    classes = [
        (each.texts.get("positive") or s.positive) for each, s in ((workspace, old), (after, new))
    ]
    if classes[0] != classes[1] and "threshold" in after.texts:
        after = without(after, ["threshold"])
        warnings.append("The positive class has changed, so the threshold is back at 0.5.")
    return after, warnings


def _is_version_of(old: Source, columns: Iterable[str]) -> bool:
    before, after = set(old.columns), set(columns)
    return old.roles.target in after and len(before & after) >= SHARED_COLUMNS * len(before | after)


def _opened(
    file: File, options: ReadOptions | None, old: Source | None, current: Table | None
) -> Table:
    """The file with the old one's choices if it is a later version of that, or else with none."""
    if old and not options and old.options != ReadOptions():
        with suppress(InputError):
            cells = file.read(old.options)
            if _is_version_of(old, cells.reading.frame.columns):
                options = old.options
    cells, roles = file.read(options or ReadOptions()), None
    if old and _is_version_of(old, cells.reading.frame.columns):
        # The default could pick the other class, which the threshold was not chosen for.
        roles = replace(old.roles, positive=old.specification.positive)
    return Table.open(file, options, roles, current)


def _differences(old: Source, table: Table, old_classes: list[str] | None) -> Iterator[str]:
    new = table.source
    if new.rows == old.rows:
        yield f"It has the same number of rows, {new.rows:,}, but other contents."
    else:
        yield f"It has {counted(new.rows, 'row')}, where that had {old.rows:,}."
    if added := [name for name in new.columns if name not in old.columns]:
        yield f"New: {listed(map(quoted, added), 4)}."
    if gone := [name for name in old.columns if name not in new.columns]:
        yield f"Gone: {listed(map(quoted, gone), 4)}."
    if old_classes and set(classes := class_names(table.dataset)) != set(old_classes):
        yield f"Its classes are {listed(map(quoted, classes), 4)}."
    was, now = _uses(old), _uses(new)
    if moved := [name for name in now if name in was and was[name] != now[name]]:
        each = (f"{quoted(name)} is now {now[name]} (it was {was[name]})" for name in moved)
        yield f"{listed(each, 4)}."
    before, after = old.specification, new.specification
    if bool(before.copies) != bool(after.copies):
        yield f"It has {'' if after.copies else 'no '}copied rows to keep together."
    if recoded := {name for name, _ in set(before.missing_codes) ^ set(after.missing_codes)}:
        yield f"The codes for a missing value differ in {listed(map(quoted, sorted(recoded)), 4)}."


def _uses(source: Source) -> dict[str, str]:
    """What each column is to the model, in words."""
    specification = source.specification
    uses = dict.fromkeys(source.columns, "left out")
    uses |= {name: f"a {kind}" for name, kind in kinds_in(specification).items()}
    return uses | {name: f"the {part}" for part in PARTS if (name := getattr(specification, part))}

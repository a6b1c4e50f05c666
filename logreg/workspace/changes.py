"""The next workspace: after a change of settings, or after following an address."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Self

from logreg.data.dataset import Dataset
from logreg.data.design import specification_of, target_of
from logreg.errors import InputError
from logreg.settings import UPLOAD, Settings
from logreg.words import quoted
from logreg.workspace.groups import (
    GROUP_OF,
    NAMING,
    default_of,
    kind_of,
    lasting_texts,
    names_data,
    private_texts,
    public_texts,
)
from logreg.workspace.tables import FileMissing
from logreg.workspace.value import FileId, NewRows, Source, Texts, Workspace

DatasetOf = Callable[[Workspace], Dataset]
Revision = tuple[Workspace, list[str]]  # With a sentence for each change that was refused.


def changed(
    workspace: Workspace, texts: Texts, dataset_of: DatasetOf, origin: str = "in the link"
) -> Revision:
    """The workspace with each of these settings that is valid."""
    known, refusals = [name for name in texts if name in GROUP_OF], []
    # First those that reset others, and the solver before the penalty that it must support.
    known.sort(key=lambda name: (-len(kind_of(name).resets), "solver" not in name))
    for name in known:
        try:
            workspace = _with_text(workspace, name, texts[name], dataset_of)
        except InputError as error:
            refusals.append(str(error))
        except ValueError as error:
            refusals.append(f"Ignored {quoted(name)} {origin}: it must be {error}.")
    return workspace, refusals


def without(workspace: Workspace, names: Collection[str]) -> Workspace:
    """The workspace with these settings at their defaults."""
    return replace(workspace, texts={n: t for n, t in workspace.texts.items() if n not in names})


def texts_of_data(workspace: Workspace) -> dict[str, str]:
    """The settings that would mean something else on other data."""
    resets = kind_of("data").resets
    return {n: text for n, text in workspace.texts.items() if n in resets or names_data(n)}


def _with_text(workspace: Workspace, name: str, text: str, dataset_of: DatasetOf) -> Workspace:
    group, kind = GROUP_OF[name], kind_of(name)
    value, texts = kind.parse(text), workspace.texts
    before = kind.parse(texts[name]) if name in texts else default_of(name)
    if name == "data" and value != before:
        workspace = _leaving_data(workspace, for_own_table=value == UPLOAD)
    elif outdated := kind.outdated(before, value):
        workspace = without(workspace, {group.prefix + each for each in outdated})
    workspace = replace(workspace, texts={**workspace.texts, name: kind.to_text(value)})
    parsed = group.parse(workspace.texts)
    if name in NAMING and value:
        _check_names(name, parsed, workspace, dataset_of)
    is_default = value == default_of(name) and not group.keeps_defaults
    return without(workspace, [name]) if is_default else workspace


def _leaving_data(workspace: Workspace, *, for_own_table: bool) -> Workspace:
    """The workspace without this data's settings, which for an own table are set aside."""
    leaving = texts_of_data(workspace)
    left = replace(without(workspace, leaving), model=None, new_rows=None)
    if for_own_table:
        return replace(left, texts={**left.texts, **left.set_aside}, set_aside={})
    return replace(left, set_aside=leaving) if workspace.on_own_table else left


def _check_names(name: str, settings: Settings, workspace: Workspace, of: DatasetOf) -> None:
    try:
        dataset = of(workspace)
    except FileMissing:
        return  # They are checked when the file comes.
    if name == "features" and not set(settings.features) <= set(dataset.features):
        raise ValueError("a list of this data set's features")
    if name == "terms":
        specification_of(dataset, settings.recipe)
    if name == "positive":
        try:
            target_of(dataset, settings.positive)
        except InputError:
            raise ValueError("one or some of this data set's classes") from None


def checked(workspace: Workspace, dataset_of: DatasetOf, origin: str) -> Revision:
    """The workspace without the settings that are unknown, or that its data does not allow."""
    aside = {name: text for name, text in workspace.set_aside.items() if _is_valid(name, text)}
    data = {"data": UPLOAD} if workspace.on_own_table else {}
    result, refusals = changed(replace(workspace, texts=data), workspace.texts, dataset_of, origin)
    return replace(workspace, texts=result.texts, set_aside=aside), refusals


def _is_valid(name: str, text: str) -> bool:
    try:
        kind_of(name).parse(text)
    except (KeyError, ValueError):
        return False
    return name != "data"


@dataclass(frozen=True)
class PrivatePart:
    """What decides the results on the screen but is not in the address."""

    source: Source | None
    model: FileId | None
    texts: Texts
    new_rows: NewRows | None = None

    @classmethod
    def of(cls, workspace: Workspace) -> Self | None:
        source = workspace.source if workspace.on_own_table else None
        parts = (source, workspace.model, private_texts(workspace), workspace.new_rows)
        return cls(*parts) if any(parts) else None


def at_address(
    workspace: Workspace, query: Texts, private: PrivatePart | None, dataset_of: DatasetOf
) -> Revision:
    """The workspace whose public part is `query`. Without `private`, that part stays if it can."""
    before = workspace.texts
    workspace, _ = changed(workspace, {"data": query.get("data", Settings.data)}, dataset_of)
    workspace = without(workspace, public_texts(workspace).keys() - {"data"})
    if private:
        workspace = without(workspace, private_texts(workspace))
        workspace = replace(
            workspace,
            texts={**workspace.texts, **private.texts},
            source=private.source or workspace.source,
            model=private.model,
            new_rows=private.new_rows,
        )
    workspace, refusals = changed(workspace, query, dataset_of)
    texts = {**workspace.texts, **lasting_texts(before, workspace.texts)}
    return replace(workspace, texts=texts), refusals

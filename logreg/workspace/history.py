"""Undo and redo."""

from dataclasses import dataclass, field, replace
from typing import Self

from logreg.words import listed
from logreg.workspace.groups import kind_of, lasting_texts
from logreg.workspace.value import Workspace

MOST_STEPS = 100


@dataclass(frozen=True)
class UndoHistory:
    """The workspaces to undo and redo.

    Changes gather in `present`, and become one step when they are settled.
    """

    present: Workspace = field(default_factory=Workspace)
    settled: Workspace = field(default_factory=Workspace)
    past: tuple[Workspace, ...] = ()  # The latest last.
    future: tuple[Workspace, ...] = ()  # The next last.

    def settle(self) -> Self:
        if self.present is self.settled:
            return self
        if with_progress(self.settled, of=self.present) == self.present:
            return self.amend()  # There is nothing to undo.
        past = (*self.past, self.settled)[-MOST_STEPS:]
        return replace(self, settled=self.present, past=past, future=())

    def amend(self) -> Self:
        """Settle the present without a step."""
        return replace(self, settled=self.present)

    def undo(self) -> Self:
        return self.settle()._back()

    def redo(self) -> Self:
        return self.settle()._reversed()._back()._reversed()

    def _reversed(self) -> Self:
        return replace(self, past=self.future, future=self.past)

    def _back(self) -> Self:
        if not self.past:
            return self
        earlier = with_progress(self.past[-1], of=self.present)
        return type(self)(earlier, earlier, self.past[:-1], (*self.future, self.present))


def with_progress(then: Workspace, *, of: Workspace) -> Workspace:
    """An earlier workspace, with the lesson progress of a later one."""
    return replace(then, texts={**then.texts, **lasting_texts(then.texts, of.texts)})


def difference(one: Workspace, other: Workspace) -> str:
    """A few words for what differs, such as "the threshold and lambda"."""
    if one.data != other.data:
        return "the data"
    if one.source != other.source:
        if not (one.source and other.source) or one.source.file != other.source.file:
            return "the table"
        return "the roles" if one.source.options == other.source.options else "the reading options"
    if one.model != other.model:
        return "the opened model"
    if one.new_rows != other.new_rows:
        return "the rows to score"
    if one.pins != other.pins:
        return "the pinned runs"
    names = [n for n in {**one.texts, **other.texts} if one.texts.get(n) != other.texts.get(n)]
    return listed(dict.fromkeys(f"“{kind_of(name).label}”" for name in names), 2) if names else ""

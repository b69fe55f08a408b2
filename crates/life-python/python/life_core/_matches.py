"""What `Pattern.find` gives."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

# Patterns and matches make each other, so the other module's names are looked up only when they are used.
from . import _native, _pattern
from ._calls import batched
from ._native import brief
from ._results import Match

if TYPE_CHECKING:
    from ._pattern import Pattern


class Matches:
    """All the places where `Pattern.find` found its needle, row by row. They are listed only as they are taken."""

    __module__ = "life_core"

    def __init__(self, found: _native.Found) -> None:
        self._found = found

    @property
    def count(self) -> int:
        """How many there are. Unlike `len`, it has no limit."""
        return self._found.count()

    def pattern(self) -> Pattern:
        """The live cells of all the matches."""
        return _pattern.wrapped(self._found.cells(None))

    def replace(self, replacement: Pattern) -> Pattern:
        """The pattern that was searched, with `replacement` in each match's place.

        It counts from the same origin as the needle, and is advanced, turned and moved as that was.
        """
        return _pattern.wrapped(self._found.cells(_pattern.cells_of(replacement)))

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return self.count > 0

    def __iter__(self) -> Iterator[Match]:
        return map(Match._make, batched(self._found.places(), 1 << 12))

    def __getitem__(self, index: int) -> Match:
        """One match. It takes as long as to list all before it."""
        return next(islice(self, range(self.count)[operator.index(index)], None))

    def __repr__(self) -> str:
        first = [f"({brief(match.x)}, {brief(match.y)})" for match in islice(self, 5)] + ["..."] * (self.count > 5)
        return f"<{brief(self.count)} match{'' if self.count == 1 else 'es'}{' at ' * bool(first)}{', '.join(first)}>"

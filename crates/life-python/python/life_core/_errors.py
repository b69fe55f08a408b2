"""The package's exceptions and its warning."""

import warnings
from collections.abc import Iterable


class Error(ValueError):
    """A request that cannot be served, such as cells that do not fit their board.

    A lack of memory raises MemoryError instead, and a file that cannot be used OSError.
    """

    __module__ = "life_core"


class ParseError(Error):
    """A pattern, a rule or another text that cannot be read.

    Attributes:
        line: The line, from 1, if the fault has a place.
        column: The column, in characters from 1.
    """

    __module__ = "life_core"

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class PatternWarning(UserWarning):
    """Something that was guessed, skipped or lost in a call that succeeded."""

    __module__ = "life_core"


def warn(messages: Iterable[str], depth: int = 1) -> None:
    """Blames the line that lies `depth` calls above the caller."""
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=depth + 2)

"""Pictures, and how a notebook shows them."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from . import _native
from ._calls import PathLike, Progress, Rectangle, tracked
from ._errors import Error, warn


class Style(TypedDict, total=False):
    """The keyword arguments that all pictures take. Colours are written as in CSS.

    Attributes:
        window: The cells to show, as `(x, y, width, height)`. The default is the board, or the live cells.
        whole: Also show a gun's whole stream, and spaceships that have escaped.
        cell_size: A cell's side in pixels. The default is what fits `max_size`, up to 16.
        max_size: The longest side in pixels, 1024 by default. A larger pattern is shaded by density.
        grid: True for faint lines between the cells, or their colour.
        alive: The colour of live cells.
        dead: The colour of dead cells.
    """

    window: Rectangle | None
    whole: bool
    cell_size: int | None
    max_size: int
    grid: bool | str
    alive: str | None
    dead: str | None


_DEFAULTS = Style(window=None, whole=False, cell_size=None, max_size=1024, grid=False, alive=None, dead=None)


@dataclass(frozen=True)
class Image:
    """A picture that a notebook shows.

    Attributes:
        format: `png`, `svg` or `gif`.
        description: What it holds, in a line.
        data: The bytes of its file.
    """

    format: str
    description: str
    data: bytes = field(repr=False)

    def save(self, path: PathLike) -> None:
        """Writes the file, whole or not at all. The name must not promise another format."""
        extension = Path(path).suffix.lower().removeprefix(".")
        if extension not in ("", self.format):
            raise Error(f"the picture is a {self.format.upper()}, so its name cannot end in .{extension}")
        _native.save_bytes(path, self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook shows the type image/gif.
        if self.format != "gif":
            return None
        return f'<img alt="An animation" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'


def draw(
    cells: _native.Cells,
    format: str,
    last: int | None,
    every: int | None,
    style: Style,
    progress: Progress | None,
    *,
    plot: bool = False,
    delay: int = 100,
) -> Image:
    if unknown := style.keys() - _DEFAULTS.keys():
        raise TypeError(f"{min(unknown)!r} is not one of {', '.join(_DEFAULTS)}")
    grid, window = style.get("grid"), style.get("window")
    choices = {**_DEFAULTS, **style, "format": format, "last": last, "every": every, "plot": plot, "delay": delay}
    choices |= {
        "grid": bool(grid),
        "line": grid if isinstance(grid, str) else None,
        "window": None if window is None else tuple(window),
    }
    data, description, warnings = tracked(progress, 100, lambda tell: _native.draw(cells, choices, tell))
    warn(warnings, depth=2)
    return Image(format.lower(), description, data)

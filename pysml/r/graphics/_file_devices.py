"""Graphics devices that write vector or bitmap files."""

from pathlib import Path
from typing import Any

from ..._core import input_validation
from ..._core.errors import InputError
from ._device import Device, push_device, validate_figure_size

_INCHES_PER_UNIT = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4}


def _open_file_device(
    file: Any, format: str, figure_size: tuple[float, float], dpi: float | None = None
) -> None:
    path = Path(file).expanduser().absolute()
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {str(file)!r}: its directory does not exist.")
    push_device(Device(path, format, figure_size, dpi))


def _open_bitmap_device(
    file: Any, format: str, size: tuple[float, float], units: str, res: Any
) -> None:
    dpi = 72 if res is None else input_validation.validate_float("res", res, exclusive_minimum=0)
    scale_by_unit = _INCHES_PER_UNIT | {"px": 1 / dpi}
    scale = scale_by_unit[input_validation.match_option("units", units, list(scale_by_unit))]
    # matplotlib 3.8 truncates inches times dpi, so a downward rounding error would lose a pixel.
    _open_file_device(file, format, validate_figure_size(*size, scale * (1 + 1e-12)), dpi)


def pdf(
    file: Any = "Rplots.pdf", width: float = 7, height: float = 7, *, pointsize: float = 12
) -> None:
    """Open a device whose pages `dev_off` writes to a PDF file.

    Parameters
    ----------
    file : str or pathlib.Path, default="Rplots.pdf"
        The path of the multipage document. If the name contains a format such as "%d", each page
        is written to its own numbered file.
    width, height : float, default=7
        The page size in inches.
    pointsize : float, default=12
        Ignored; accepted for compatibility with R.
    """
    _open_file_device(file, "pdf", validate_figure_size(width, height))


def postscript(file: Any = "Rplots.ps", width: float = 7, height: float = 7) -> None:
    """Open a device whose pages `dev_off` writes as Encapsulated PostScript.

    Parameters
    ----------
    file : str or pathlib.Path, default="Rplots.ps"
        The output path. If the name contains a format such as "%d", each page is written to its
        own numbered file. Otherwise only the last page is written.
    width, height : float, default=7
        The page size in inches.
    """
    _open_file_device(file, "eps", validate_figure_size(width, height))


def svg(filename: Any = "Rplot%03d.svg", width: float = 7, height: float = 7) -> None:
    """Open a device whose pages `dev_off` writes as SVG images.

    Parameters
    ----------
    filename : str or pathlib.Path, default="Rplot%03d.svg"
        The output path. If the name contains a format such as "%d", each page is written to its
        own numbered file. Otherwise only the last page is written.
    width, height : float, default=7
        The page size in inches.
    """
    _open_file_device(filename, "svg", validate_figure_size(width, height))


def png(
    filename: Any = "Rplot%03d.png",
    width: float = 480,
    height: float = 480,
    units: str = "px",
    pointsize: float = 12,
    bg: Any = "white",
    res: float | None = None,
) -> None:
    """Open a device whose pages `dev_off` writes as PNG images.

    Parameters
    ----------
    filename : str or pathlib.Path, default="Rplot%03d.png"
        The output path. If the name contains a format such as "%d", each page is written to its
        own numbered file. Otherwise only the last page is written.
    width, height : float, default=480
        The image size, in `units`.
    units : {"px", "in", "cm", "mm"}, default="px"
        The unit of `width` and `height`.
    pointsize : float, default=12
        Ignored; accepted for compatibility with R.
    bg : color, default="white"
        Ignored; accepted for compatibility with R.
    res : float, optional
        The resolution in pixels per inch. The default is 72.

    Examples
    --------
    >>> from pysml.r import graphics
    >>> graphics.png("squares.png", width=600, height=400)
    >>> graphics.plot([1, 4, 9], type="b")
    >>> graphics.dev_off()
    """
    _open_bitmap_device(filename, "png", (width, height), units, res)


def jpeg(
    filename: Any = "Rplot%03d.jpeg",
    width: float = 480,
    height: float = 480,
    units: str = "px",
    pointsize: float = 12,
    quality: float = 75,
    bg: Any = "white",
    res: float | None = None,
) -> None:
    """Open a device whose pages `dev_off` writes as JPEG images.

    Parameters
    ----------
    filename : str or pathlib.Path, default="Rplot%03d.jpeg"
        The output path. If the name contains a format such as "%d", each page is written to its
        own numbered file. Otherwise only the last page is written.
    width, height : float, default=480
        The image size, in `units`.
    units : {"px", "in", "cm", "mm"}, default="px"
        The unit of `width` and `height`.
    pointsize : float, default=12
        Ignored; accepted for compatibility with R.
    quality : float, default=75
        Ignored; accepted for compatibility with R.
    bg : color, default="white"
        Ignored; accepted for compatibility with R.
    res : float, optional
        The resolution in pixels per inch. The default is 72.
    """
    _open_bitmap_device(filename, "jpeg", (width, height), units, res)

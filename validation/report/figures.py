"""Creating and encoding the report's figures."""

import base64
import io
from typing import Any

from ..core.report_blocks import Picture

# R's curves are wide and pale, so that pysml's remain visible on top of them.
LINE_STYLES: tuple[dict[str, float], ...] = ({"lw": 4, "alpha": 0.35}, {"lw": 1.1})
LINE_STYLE_NOTE = "pysml's curves are the thin ones."


def create_paired_axes(**options: Any) -> tuple[Any, Any]:
    """Return a figure and its two axes. pyplot does not manage it, so it needs no closing."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8.8, 3.6), dpi=90)
    figure.subplots_adjust(left=0.1, right=0.98, bottom=0.15, top=0.91, wspace=0.3)
    return figure, figure.subplots(1, 2, **options)


def render_picture(title: str, figure: Any, note: str = "") -> Picture:
    """Render `figure` as a PNG with 64 colors, which keeps the report small."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
    buffer = io.BytesIO()
    image.quantize(64, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(buffer, "PNG")
    return Picture(title, base64.b64encode(buffer.getvalue()).decode(), note)

"""A segmentation's timeline as a matplotlib figure."""

from typing import TYPE_CHECKING

from .errors import TakecutError
from .palette import class_colours
from .segmentation import Segmentation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_timeline(segmentation: Segmentation, axes: "Axes | None" = None) -> "Axes":
    """Draw the actions above their moves, against seconds, on `axes` or on a new figure."""
    try:
        from matplotlib import patches, pyplot
    except ImportError:
        raise TakecutError("plotting needs matplotlib: pip install matplotlib") from None
    if axes is None:
        _, axes = pyplot.subplots(figsize=(10, 2.6), layout="constrained")
    fps, rows = segmentation.fps, (segmentation.actions, segmentation.moves)
    colours = class_colours(segment.label for row in rows for segment in row)
    for place, row in enumerate(rows):
        axes.broken_barh(
            [(s.start / fps, (s.end - s.start) / fps) for s in row],
            (place - 0.42, 0.84),
            facecolors=[colours[s.label] for s in row],
            edgecolor="white",
            linewidth=min(1, 100 / len(row)),
        )
    axes.set_yticks([0, 1], ["actions", "moves"])
    axes.set(xlim=(segmentation.start / fps, segmentation.end / fps), ylim=(1.5, -0.5))
    axes.set_xlabel("seconds")
    axes.set_title(segmentation.take, loc="left", parse_math=False)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.tick_params(left=False)
    legend = axes.legend(
        [patches.Patch(color=colour) for colour in colours.values()],
        [""] * len(colours),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=1 + (len(colours) - 1) // 8,
        frameon=False,
        fontsize="small",
    )
    # Set apart, since matplotlib hides a label that starts with _ and typesets one with two $.
    for text, label in zip(legend.get_texts(), colours, strict=True):
        text.set(text=label, parse_math=False)
    return axes

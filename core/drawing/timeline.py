"""Rows of labelled bars along a time axis, as a matplotlib figure."""

from matplotlib import patches, pyplot
from matplotlib.axes import Axes

from .palette import class_colours


def draw_timeline(
    title: str, rows: dict[str, list[tuple[float, float, str]]], axes: Axes | None
) -> Axes:
    """Draw each named row of (start, end, label), in seconds, on `axes` or on a new figure."""
    if axes is None:
        _, axes = pyplot.subplots(figsize=(10, 2.6), layout="constrained")
    colours = class_colours(label for row in rows.values() for *_, label in row)
    for place, row in enumerate(rows.values()):
        axes.broken_barh(
            [(start, end - start) for start, end, _ in row],
            (place - 0.42, 0.84),
            facecolors=[colours[label] for *_, label in row],
            edgecolor="white",
            linewidth=min(1, 100 / len(row)),
        )
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlim=(row[0][0], row[-1][1]), ylim=(len(rows) - 0.5, -0.5), xlabel="seconds")
    axes.set_title(title, loc="left", parse_math=False)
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

"""The confusion matrix and the activation heat maps, as PNG files' contents."""

from __future__ import annotations

import io

import numpy as np
from matplotlib.figure import Figure

from tanav_core.images import read_picture, resize
from tanav_core.rooms.evaluation import Outcome, columns
from tanav_core.rooms.small import SmallClassifier

EXAMPLES = 4
"""Heat maps a room."""
_SIDE = 192


def confusion_picture(outcome: Outcome) -> bytes:
    """Counts, with each room's recall beside its row and its precision under its column."""
    counts, names = outcome.confusion, outcome.names
    side = min(3 + 0.8 * len(names), 30)
    figure = Figure((side, side - 0.4), layout="constrained")
    axes = figure.subplots()
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, str(count), ha="center", va="center", color=colour)
    for axis, totals in ((axes.xaxis, counts.sum(0)), (axes.yaxis, counts.sum(1))):
        rates = zip(names, counts.diagonal() / np.maximum(totals, 1), strict=True)
        labels = [f"{name}\n{rate:.0%}" for name, rate in rates]
        axis.set_ticks(range(len(names)), labels, parse_math=False)
    right, total = counts.trace(), counts.sum()
    axes.set(xlabel="Chosen, with precision", ylabel="Labelled, with recall")
    axes.set_title(f"{right} of {total} right ({right / total:.1%})")
    return _png(figure)


def heat_map_picture(outcome: Outcome, classifier: SmallClassifier) -> bytes:
    """A row for each room: evenly spaced photographs, each beside what spoke for the choice."""
    names, offered = outcome.names, columns(classifier.names, outcome.names)
    figure = Figure((3.2 * EXAMPLES, 1.9 * len(names)), layout="constrained")
    for label, row in enumerate(figure.subplots(len(names), EXAMPLES, squeeze=False)):
        members = np.flatnonzero(outcome.labels == label)
        for axes in row:
            axes.set_axis_off()
        for axes, index in zip(row, members[:: max(len(members) // EXAMPLES, 1)], strict=False):
            picture, choice = read_picture(outcome.files[index]), outcome.choices[index]
            heat = classifier.heat_maps(picture)[offered[choice]]
            axes.imshow(np.tile(resize(picture, _SIDE, _SIDE), (1, 2, 1)), extent=(0, 2, 0, 1))
            axes.imshow(heat, "turbo", alpha=0.55, interpolation="bicubic", extent=(1, 2, 0, 1))
            axes.set_xlim(0, 2)
            title = names[label] + ("" if choice == label else f", taken for {names[choice]}")
            axes.set_title(title, fontsize=10, parse_math=False)
    return _png(figure)


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()

"""Charts, drawn by Matplotlib as inline SVG that needs no script and takes its colours from the page."""

import io
import math
import threading
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from markupsafe import Markup

from assay.experiments.results import Comparison
from assay.experiments.wording import conclusion_text
from assay.files.numerals import number
from assay.report.wording import abridged, minus

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Matplotlib cannot name a CSS variable, so each is drawn in a colour of its own and swapped afterwards.
_VARIABLES = ("text", "muted", "line", "card", "good", "bad", *(f"series-{place}" for place in range(6)))
_COLOURS = {name: f"#0000{place:02x}" for place, name in enumerate(_VARIABLES, start=1)}
_SWAPS = {colour: f"var(--{name})" for name, colour in _COLOURS.items()}
_DRAWN = ("fill", "stroke", "text-anchor", "font-size", "font-weight", "opacity")
_XLINK = "{http://www.w3.org/1999/xlink}href"
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "assay", "text.parse_math": False, "text.usetex": False}
_DRAWING = threading.Lock()
"""Matplotlib's settings are global, and the app draws in several threads."""
_MARKERS = "os^Dv*"
SYMBOLS = "●■▲◆▼★"
"""The markers of a trend's lines, as a page's legend spells them."""


def load() -> None:
    """Matplotlib takes a second to import, and more to find its fonts."""
    _svg(_axes(100, 100, left=0, right=0, bottom=0), "")


def _axes(width: float, height: float, *, left: float, right: float, bottom: float) -> "Axes":
    """Sizes are in points. A narrow chart keeps its text legible on a phone."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width / 72, height / 72))
    box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + 8) / height)
    axes = figure.add_axes(box, frameon=False, axisbelow=True)
    axes.tick_params(length=0, pad=8, labelsize=11, labelcolor=_COLOURS["muted"], grid_color=_COLOURS["line"])
    return axes


def _svg(axes: "Axes", description: str) -> Markup:
    from matplotlib import rc_context

    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure is not None
    with _DRAWING, rc_context(_STYLE):
        figure.savefig(text, format="svg", transparent=True)
    root = ElementTree.fromstring(text.getvalue())
    for element in list(root.iter()):
        _inline(element)
    root.attrib = {"viewBox": root.attrib["viewBox"], "class": "chart", "role": "img", "aria-label": description}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _inline(element: ElementTree.Element) -> None:
    """The Content-Security-Policy allows no inline style, so each becomes an attribute."""
    element.tag = element.tag.rpartition("}")[2]
    element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
    element.attrib.pop("clip-path", None)
    if element.tag in ("g", "clipPath"):
        element.attrib.pop("id", None)
    if target := element.attrib.pop(_XLINK, None):
        element.set("href", target)
    for rule in element.attrib.pop("style", "").split(";"):
        name, _, value = (part.strip() for part in rule.partition(":"))
        if name.startswith(_DRAWN):
            element.set(name, _SWAPS.get(value, value))


@lru_cache(maxsize=256)
def trend(
    lines: tuple[tuple[tuple[date, float], ...], ...],
    periods: tuple[date, ...],
    spelling: str,
    description: str,
    events: tuple[tuple[date, str], ...] = (),
) -> Markup:
    """Rates over time, from zero. A period with nothing judged is a gap in its line, and an event is a dashed rule."""
    from matplotlib.ticker import MaxNLocator

    axes = _axes(400, 170, left=46, right=24, bottom=24)
    days = [period.toordinal() for period in periods]
    for place, line in enumerate(map(dict, lines)):
        style = place % len(_MARKERS)
        rates = [line.get(period, float("nan")) for period in periods]
        colour = _COLOURS[f"series-{style}"]
        axes.plot(days, rates, color=colour, marker=_MARKERS[style], markersize=4.5, linewidth=1.5, clip_on=False)
    highest = max((rate for line in lines for _, rate in line), default=0)
    ticks = MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, max(highest, 0.01))
    axes.set_yticks(ticks, [f"{round(tick * 100, 2):g}%" for tick in ticks])
    axes.set_ylim(0, min(ticks[-1], 1))
    # The middle label needs room, which periods that are far apart may not leave.
    centre, room = (days[0] + days[-1]) / 2, (days[-1] - days[0]) / 4
    middle = min(periods, key=lambda period: abs(period.toordinal() - centre))
    marks = [periods[0], *([middle] if abs(middle.toordinal() - centre) < room else []), periods[-1]]
    axes.set_xticks([mark.toordinal() for mark in marks], [mark.strftime(spelling).lstrip("0") for mark in marks])
    for day, text in events:
        axes.axvline(day.toordinal(), color=_COLOURS["muted"], linewidth=1, linestyle=(0, (3, 3)))
        above: Any = {"xycoords": ("data", "axes fraction"), "xytext": (0, 3), "textcoords": "offset points"}
        axes.annotate(text, (day.toordinal(), 1), ha="center", color=_COLOURS["muted"], fontsize=11, **above)
    axes.tick_params(axis="x", pad=12)
    axes.grid(axis="y")
    return _svg(axes, description)


def forest(comparisons: Sequence[Comparison], description: str) -> Markup:
    """Each candidate's change with its interval. A directional one is hollow and dashed, and says so."""
    from matplotlib.ticker import MaxNLocator

    axes = _axes(400, 44 * len(comparisons) + 52, left=16, right=16, bottom=42)
    scale, unit = (100, "change, in points") if comparisons[0].kind == "rate" else (1, "change in the mean")
    ends = [abs(end) * scale for each in comparisons if not each.withheld for end in each.interval]
    reach = max(filter(math.isfinite, ends), default=0) or 10
    ticks = MaxNLocator(6 if comparisons[0].kind == "rate" else 4, symmetric=True).tick_values(-reach, reach)
    axes.set_xticks(ticks, [minus(number(tick, "+,g")) if abs(tick) > reach * 1e-9 else "0" for tick in ticks])
    axes.set(xlim=(ticks[0], ticks[-1]), ylim=(len(comparisons) - 0.65, -0.65), yticks=[])
    lower, higher = ("worse", "better") if comparisons[0].higher_is_better else ("better", "worse")
    for x, align, words in ((0, "left", f"← {lower}"), (0.5, "center", unit), (1, "right", f"{higher} →")):
        below: Any = {"xycoords": "axes fraction", "xytext": (0, -36), "textcoords": "offset points"}
        axes.annotate(words, (x, 0), ha=align, color=_COLOURS["muted"], fontsize=11, **below)
    axes.grid(axis="x")
    axes.axvline(0, color=_COLOURS["muted"], linewidth=1, zorder=1.6)
    for row, each in enumerate(comparisons):
        colour = _COLOURS[{"better": "good", "worse": "bad"}.get(each.conclusion, "muted")]
        colour = _COLOURS["muted"] if each.held_back else colour
        said = "no interval yet" if each.withheld else conclusion_text(each)
        name = abridged(each.variant, 32)
        backing: Any = {"facecolor": _COLOURS["card"], "edgecolor": "none", "pad": 1}
        axes.text(ticks[0], row - 0.28, f"{name}: {said}", color=_COLOURS["text"], fontsize=12, bbox=backing)
        if each.difference is not None and not each.withheld:
            dashes, face = ((0, (2, 1.5)), _COLOURS["card"]) if each.directional else ("-", colour)
            axes.plot([end * scale for end in each.interval], [row, row], color=colour, linewidth=2, linestyle=dashes)
            axes.plot(each.difference * scale, row, "o", color=colour, markerfacecolor=face, markersize=8, mew=1.8)
    return _svg(axes, description)

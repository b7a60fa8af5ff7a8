"""Record what a matplotlib figure draws, in the units of its axes and whatever its style. Nothing is rendered."""

import base64
import io
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from ..models.formulas.rank import Floats
from .values import MAX_PANELS, DrawnPanel, Figure

MAX_VERTICES = 500_000


def figure_of(value: Any, depth: int = 0) -> Any:
    """The figure behind whatever matplotlib, pandas or seaborn returned, or None."""
    library = type(value).__module__.partition(".")[0]
    if isinstance(value, ModuleType) and value.__name__ == "matplotlib.pyplot":
        return value.gcf() if value.get_fignums() else None
    if library == "seaborn":
        drawn = value.plot() if type(value).__name__ == "Plot" else value
        return getattr(drawn, "_figure", None)
    if library in ("matplotlib", "mpl_toolkits") and hasattr(value, "figure"):
        return getattr(value.figure, "figure", None)  # a subfigure's is the whole one
    items = list(value.values()) if isinstance(value, dict) else value
    if getattr(items, "dtype", None) == np.dtype(object) and np.size(items) <= MAX_PANELS:
        items = np.ravel(items).tolist()
    if isinstance(items, list | tuple) and depth < 2:
        return next(filter(None, (figure_of(item, depth + 1) for item in [*items[:1], *items[-1:]])), None)
    return None


def record_figure(figure: Any) -> Figure:
    panels, room = [], MAX_VERTICES
    for axes in figure.axes[:MAX_PANELS]:
        if axes.get_label() == "<colorbar>" or not axes.get_visible():
            continue
        strokes: dict[str, list[Floats]] = {"points": [], "lines": [], "shapes": []}
        unknown = axes.name != "rectilinear" or bool(axes.images)
        for kind, vertices in () if unknown else _strokes(axes):
            room -= len(vertices)
            if kind is None or room < 0:
                unknown = True
            else:
                strokes[kind] += [vertices, np.full((1, 2), np.nan)]
        packed = {name: _pack(parts) for name, parts in strokes.items()}
        panels.append(DrawnPanel(**packed, labelled=(_labelled(axes, "x"), _labelled(axes, "y")), unknown=unknown))
    return Figure(panels)


def _strokes(axes: Any) -> Iterator[tuple[str | None, Floats]]:
    from matplotlib import collections

    def placed(vertices: Any, transform: Any) -> Floats:
        vertices = np.ma.filled(np.ma.asarray(vertices, float), np.nan).reshape(-1, 2)
        return vertices if transform is axes.transData else (transform - axes.transData).transform(vertices)

    for line in filter(_visible, axes.lines):
        vertices = placed(line.get_xydata(), line.get_transform())
        if line.get_marker() not in ("None", "none", "", " ", None):
            yield "points", vertices
        if line.get_linestyle() != "None" and line.get_linewidth():
            stepped = line.get_drawstyle() != "default"
            yield "lines", placed(line.get_path().vertices, line.get_transform()) if stepped else vertices
    for patch in filter(_visible, axes.patches):
        if patch.get_data_transform() is axes.transData:
            yield "shapes", _outline(patch.get_patch_transform().transform_path(patch.get_path()))
    for group in filter(_visible, axes.collections):
        if isinstance(group, collections.PathCollection):
            yield "points", placed(group.get_offsets(), group.get_offset_transform())
        elif isinstance(group, collections.LineCollection):
            yield from (("lines", placed(path.vertices, group.get_transform())) for path in group.get_paths())
        elif isinstance(group, collections.PolyCollection | collections.PatchCollection) and (
            np.size(group.get_offsets()) == 2
        ):
            yield from (("shapes", placed(_outline(path), group.get_transform())) for path in group.get_paths())
        else:
            yield None, np.empty((0, 2))
    if any(getattr(text, "arrow_patch", None) for text in axes.texts):
        yield None, np.empty((0, 2))


def _visible(artist: Any) -> bool:
    return bool(artist.get_visible())


def _outline(path: Any) -> Floats:
    """The vertex that closes a path may hold anything."""
    vertices = np.array(path.vertices, float)
    if path.codes is not None and len(vertices):
        vertices[path.codes == path.CLOSEPOLY] = vertices[0]
    return vertices


def _labelled(axes: Any, name: str) -> bool:
    """Panels that share an axis often label it once."""
    siblings = getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)
    labels = [getattr(other, f"get_{name}label")() for other in siblings]
    if axes.figure.get_suptitle().startswith("Boxplot grouped by"):  # pandas names the values in the title
        labels.append(axes.get_title())
    return any(label.strip() not in ("", "None") for label in [*labels, getattr(axes.figure, f"get_sup{name}label")()])


def _pack(parts: list[Floats]) -> bytes:
    with np.errstate(over="ignore"):
        return np.concatenate(parts).astype("<f4").tobytes() if parts else b""


def vertices(packed: bytes) -> Floats:
    """Raises ValueError if the bytes are not whole rows."""
    with np.errstate(invalid="ignore"):
        found = np.frombuffer(packed, "<f4").reshape(-1, 2).astype(float)
    found[~np.isfinite(found).all(axis=1)] = np.nan
    return found


def picture(figure: Any) -> str:
    """A PNG file in base 64, about 800 pixels along its longer side."""
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=800 / max(figure.get_size_inches()))
    return base64.b64encode(file.getvalue()).decode()

"""What the `pivot` and `axis_order` formulas see: one point of a cell, on one axis.

Points are clipped to the cell, so many lie on its lower face. A feature's name keeps its meaning for good,
since stored models use it.
"""

from hvcompile.kinds.base import Feature

ACCUMULATORS = {
    "count": "points in the cell",
    "share": "one over that",
    "objectives": "number of objectives",
    "below": "points that lie below this one on the axis",
    "face": "share of the points that lie on the axis's lower face",
    "position": "the point's coordinate, from 0 at the lower face to 1 at the upper",
    "mean": "mean position of the cell's points on the axis",
    "volume": "share of the cell that the point covers",
    "off_face": "axes on which the point lies off the lower face",
}

FEATURES = {
    "points": Feature("count", "points in the cell"),
    "dimension": Feature("objectives", "number of objectives"),
    "passing": Feature("below", "points that lie below this one on the axis"),
    "rank": Feature("below * share", "share of the points that lie below this one on the axis"),
    "face": Feature("face", "share of the points that lie on the axis's lower face"),
    "position": Feature("position", "the point's coordinate, from 0 at the lower face to 1 at the upper"),
    "mean": Feature("mean", "mean position of the cell's points on the axis"),
    "volume": Feature("volume", "share of the cell that the point covers"),
    "width": Feature("off_face", "axes on which the point lies off the lower face"),
}

# The time that an accumulator takes for one point on one axis, counted in additions.
COSTS = {"below": 6, "face": 1, "position": 14, "mean": 10, "volume": 8, "off_face": 1}
# These look at every point of the cell, even if only the pivot's axes are to be ordered.
OF_ALL_POINTS = {"face", "mean"}

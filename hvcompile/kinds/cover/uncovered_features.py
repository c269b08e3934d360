"""Neighbour features of a cell in which a sampled pass stopped.

Scale the cell to the unit cube, so that its points are at u. Each point faces the axis on which its u is
largest, and an axis's *wall* is the least sum of u among the points that face it, and at most 1. What the
points leave uncovered hugs the lower corner, about as far out as the walls. A point's *bite* is the share of
that which it would cover on its own: the product over the axes of (1 - u) / (1 + u / (half the wall)).

A feature's name keeps its meaning for good, since stored models use it.
"""

from hvcompile.kinds.base import Feature, FeatureSet

ACCUMULATORS = {
    "count": "points in the cell",
    "objectives": "number of objectives",
    "outer": "share of the cell that the point which covers most leaves: an upper bound",
    "inner": "share of the cell in a box that no point enters: a lower bound",
    "walls": "product of the walls",
    "nearest_wall": "least wall",
    "wall_sum": "sum of the walls",
    "bites": "sum of the bites",
    "largest_bite": "largest bite",
    "unbitten": "product of 1 - bite over the points",
    "axis_unbitten": "the same over the largest bite on each axis",
    "rays": "unbiased estimate of the uncovered share, from eight rays",
}


def _log(accumulator: str, meaning: str) -> Feature:
    return Feature(f"log(max({accumulator}, 1e-300))", meaning)


FEATURES = {
    "dimension": Feature("objectives / 10", "a tenth of the number of objectives"),
    "log_points": _log("count", "logarithm of the number of points"),
    "log_outer": _log("outer", "logarithm of the upper bound"),
    "log_inner": _log("inner", "logarithm of the lower bound"),
    "log_walls": _log("walls", "sum of the walls' logarithms"),
    "log_nearest": _log("nearest_wall", "logarithm of the least wall"),
    "openness": Feature("wall_sum / objectives", "mean wall"),
    "log_bites": _log("bites", "logarithm of the sum of the bites"),
    "bite": Feature("largest_bite", "largest bite"),
    "log_unbitten": _log("unbitten", "logarithm of what independent bites would leave"),
    "log_axis_unbitten": _log("axis_unbitten", "the same for only the largest bite on each axis"),
    "log_rays": _log("rays", "logarithm of the rays' estimate"),
}

UNCOVERED_FEATURES = FeatureSet(ACCUMULATORS, FEATURES, {"rays": 3000})

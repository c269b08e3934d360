"""Scale-free statistics of a cell at which the splitting stopped.

The pivot is the point that covers most of the cell, and c is what another point covers and the pivot does
not. A feature's name keeps its meaning for good, since stored models use it.
"""

from hvcompile.kinds.base import Feature

ACCUMULATORS = {
    "count": "points in the cell",
    "objectives": "number of objectives",
    "active": "axes on which some point passes the pivot",
    "depth": "splits that led to the cell",
    "cell": "volume of the cell",
    "pivot": "volume that the pivot covers",
    "hull": "volume of the points' common hull",
    "total": "sum of c",
    "largest": "largest c",
    "squares": "sum of c squared",
    "boxes": "sum of the other points' volumes",
    "low": "lower bound on what the others add to the pivot",
    "high": "upper bound on what the others add to the pivot",
    "sampled": "unbiased estimate of what the others add, from eight rays",
}
COSTS = {"sampled": 400}

# The features that an anchored formula is built around.
PROBE, CLAMPED, GATE = "t_sampled", "t_clamped", "solitude"

FEATURES = {
    "points": Feature("count", "points in the cell"),
    "axes": Feature("active", "axes on which some point passes the pivot"),
    "dimension": Feature("objectives", "number of objectives"),
    "lead": Feature("largest / total", "the largest c as a share of their sum"),
    "evenness": Feature("total * total / squares", "effective number of points"),
    "crowding": Feature("total / (hull - pivot)", "sum of c over the room that the hull leaves"),
    "outside": Feature("total / boxes", "share of the others' volume that lies outside the pivot"),
    "tightness": Feature("low / high", "lower bound over upper bound"),
    "scarcity": Feature("1 / count", "one over the number of points"),
    "flatness": Feature("1 / max(active, 1)", "one over the number of active axes"),
    "focus": Feature("squares / (total * total)", "one over the effective number of points"),
    "level": Feature("squares / (largest * total)", "a typical c as a share of the largest"),
    "reach": Feature("largest / pivot", "the largest c as a share of the pivot's volume"),
    "likeness": Feature("boxes / (count * pivot)", "mean volume of a point as a share of the pivot's"),
    "bulk": Feature("pivot / hull", "the pivot's share of the hull"),
    "filling": Feature("high / (hull - pivot)", "upper bound over the room that the hull leaves"),
    "apart": Feature("high / total", "upper bound over the sum of c"),
    "shallowness": Feature("1 / (1 + depth)", "1 at the root, and less with each split"),
    "solitude": Feature(
        "10 / (9 + (1 + objectives / 7) ** depth + count / 30)",
        "near 1 at a small root, and near 0 where cells or points are many",
    ),
    "t_clamped": Feature(
        "min(max((sampled - low) / (high - low), -0.5), 1.5)", "t_sampled, kept from -0.5 to 1.5"
    ),
    "t_sampled": Feature("(sampled - low) / (high - low)", "where the rays' estimate lies in the gap"),
}

"""Scale-free statistics of a cell at which the splitting stopped.

The pivot is the point that covers most of the cell, and c is what another point covers and the pivot does
not. A feature's name keeps its meaning for good, since stored models use it.
"""

from hvcompile.features.base import Feature

ACCUMULATORS = {
    "count": "points in the cell",
    "objectives": "number of objectives",
    "active": "axes on which some point passes the pivot",
    "cell": "volume of the cell",
    "pivot": "volume that the pivot covers",
    "hull": "volume of the points' common hull",
    "total": "sum of c",
    "largest": "largest c",
    "squares": "sum of c squared",
    "boxes": "sum of the other points' volumes",
    "low": "lower bound on what the others add to the pivot",
    "high": "upper bound on what the others add to the pivot",
    "sampled": "Karp-Luby estimate of what the others add",
    "hits": "estimate of what the others add, from uniform probes of the hull",
}

FEATURES = {
    "points": Feature("count", "points in the cell"),
    "axes": Feature("active", "axes on which some point passes the pivot"),
    "dimension": Feature("objectives", "number of objectives"),
    "lead": Feature("largest / total", "the largest c as a share of their sum"),
    "evenness": Feature("total * total / squares", "effective number of points"),
    "crowding": Feature("total / (hull - pivot)", "sum of c over the room that the hull leaves"),
    "outside": Feature("total / boxes", "share of the others' volume that lies outside the pivot"),
    "tightness": Feature("low / high", "lower bound over upper bound"),
    "t_sampled": Feature("(sampled - low) / (high - low)", "where the Karp-Luby estimate lies in the gap"),
    "t_hits": Feature("(hits - low) / (high - low)", "where the uniform estimate lies in the gap"),
}

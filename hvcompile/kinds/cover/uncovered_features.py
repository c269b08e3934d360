"""Neighbour features of a cell in which a sampled pass stopped.

Take a random location in the cell, with independent coordinates. A point's *chance* is that of covering it.
The few points with the best chances are *taken* in turn: each is supposed to miss, which moves the location's
distribution on each axis and so changes the others' chances. The location *escapes* a point by an axis if
that is the only one on which it does not lie beyond the point.

For the walls, scale the cell to the unit cube, so that its points are at u. Each point faces the axis on
which its u is largest, and an axis's *wall* is the least sum of u among the points that face it, or 1.

A feature's name keeps its meaning for good, since stored models use it.
"""

from hvcompile.kinds.base import Feature, FeatureSet

CHANCES = {
    "missed": "product of 1 - chance over the points taken",
    "chances": "sum of their chances",
    "chance_squares": "sum of their squares",
    "escapes": "sum, over those points and the axes, of the chance of an escape, given a miss",
    "escape_pairs": "sum of the products of one point's escapes by two different axes",
    "shared_escapes": "sum over the axes of the square of all escapes by that axis",
    "rest": "sum of the other points' chances after that",
    "rest_squares": "sum of their squares",
    "next_chance": "best of those chances",
}

ACCUMULATORS = {
    "count": "points in the cell",
    "objectives": "number of objectives",
    "outer": "share of the cell that the point which covers most leaves: an upper bound",
    **CHANCES,
    "walls": "product of the walls",
    "rays": "unbiased estimate of the uncovered share, from eight rays",
}


def _log(accumulator: str, meaning: str) -> Feature:
    return Feature(f"log(max({accumulator}, 1e-300))", meaning)


FEATURES = {
    "dimension": Feature("objectives / 10", "a tenth of the number of objectives"),
    "log_points": _log("count", "logarithm of the number of points"),
    "log_outer": _log("outer", "logarithm of the upper bound"),
    "log_missed": _log("missed", "logarithm of the chance that all the points taken miss"),
    "taken": Feature("chances", "sum of the chances of the points taken"),
    "taken_squares": Feature("chance_squares", "sum of their squares"),
    "escape": Feature("escapes", "sum of the chances of escapes from them"),
    "pairs": Feature("escape_pairs", "how much each is escaped by more than one axis"),
    "shared": Feature("shared_escapes", "how much they are escaped by the same axes"),
    "log_rest": Feature("log(1 + rest)", "logarithm of 1 + the sum of the other points' chances"),
    "typical": Feature("rest_squares / max(rest, 1e-300)", "a typical one of those chances"),
    "best": Feature("next_chance", "the best of them"),
    "log_walls": _log("walls", "sum of the walls' logarithms"),
    "log_rays": _log("rays", "logarithm of the rays' estimate"),
}

UNCOVERED_FEATURES = FeatureSet(ACCUMULATORS, FEATURES, {"rays": 3000})

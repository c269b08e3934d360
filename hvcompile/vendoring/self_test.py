"""A C program that checks a generated kernel against known answers, where `verify` cannot run.

Exact answers come from the rational oracle, and raw formula values from the model as written. Estimates
have no other definition than the kernel's, so they come from the NumPy target.
"""

import random
from typing import Any

import numpy as np

from hvcompile import oracle
from hvcompile.codegen import build_context, render
from hvcompile.codegen.calls import functions_by_call
from hvcompile.codegen.prune import prune_c
from hvcompile.codegen.record import add_record, read_record
from hvcompile.model import Model
from hvcompile.oracle import Floats
from hvcompile.runtime import load

_OBJECTIVES = (2, 3, 4, 5, 6, 8)  # for a kernel that takes any count
_REFERENCE = 1.1
_FLAWED = 3  # the last rows of a case: a duplicate, a dominated point and one beyond the reference
_EVICTIONS = 7


def generate_self_test(header: str) -> str:
    """The text of NAME_test.c, for the kernel with this header."""
    record = read_record(header)
    assert record
    recipe = record.recipe
    model, name = recipe.model, recipe.name
    features = _uniform(random.Random(0), 4, len(model.feature_names))
    context = build_context(model, name, recipe.objectives) | {
        "calls": list(functions_by_call(header, name)),
        "cases": [_case(model, k) for k in ([recipe.objectives] if recipe.objectives else _OBJECTIVES)],
        "flawed": _FLAWED,
        "features": features,
        "predictions": _rounded(model.predict(features)),
    }
    (text,) = prune_c([render("c/self_test.c", context)], name, ())
    return add_record(text, recipe, python=False)


def _uniform(generator: random.Random, rows: int, columns: int) -> Floats:
    """Python promises this sequence in every version, and NumPy does not."""
    return np.array(
        [[round(0.05 + 0.9 * generator.random(), 4) for _ in range(columns)] for _ in range(rows)]
    )


def _points(k: int) -> Floats:
    """A front on a sphere, and then the flawed rows. It is larger than any closed form takes."""
    weights = _uniform(random.Random(k), (20 if k <= 8 else 15 if k <= 12 else 12) - _FLAWED, k)
    front = np.sqrt(weights / weights.sum(axis=1, keepdims=True)) if k > 1 else weights
    return np.vstack([front, front[1], front[2] + 0.01, np.append(front[3, 1:], 1.2)]).round(5)


def _rounded(values: Any) -> Any:
    """Without the last digits, which differ between machines."""
    return np.vectorize(lambda value: float(f"{value:.9g}"))(values)


def _case(model: Model, k: int) -> dict[str, Any]:
    points, kernel, exact = _points(k), load(model, "numpy"), model.kind.can_be_exact
    n = len(points)
    ref = np.full(k, _REFERENCE) if model.kind.takes_reference else None
    keep, gone, budget = n - _EVICTIONS, 4, 150 * n * k
    violation = np.where(np.arange(n) == 0, 0.5, 0.0)

    def estimated(rows: Floats, budget: float | None = None) -> dict[str, Any]:
        return {
            "volume": _rounded(kernel.hypervolume(rows, ref, budget=budget).value),
            "parts": _rounded(kernel.contributions(rows, ref, budget=budget).value),
            "least": kernel.least_contributor(rows, ref, budget=budget),
        }

    def true(rows: Floats) -> dict[str, Any]:
        corner = kernel.reference_point(rows) if ref is None else ref
        parts = oracle.rational_contributions(rows, corner)
        return {
            "volume": float(oracle.rational_hypervolume(rows, corner)),
            "parts": [float(part) for part in parts],
            "least": max(row for row, part in enumerate(parts) if part == min(parts)),
        }

    answer = true if exact else estimated
    others = np.delete(points, gone, axis=0)
    own_ref = oracle.selection_reference(points, keep, violation)
    if exact:
        survivors, evicted = _select(points, own_ref, keep, violation), _push(points, ref, keep, violation)
    else:
        survivors = kernel.select(points, keep, violation=violation)
        evicted = kernel.Selector(keep, k).push_many(points, violation)[keep:].tolist()
    margin = np.asarray(oracle.selection_reference([np.zeros(k), np.ones(k)], keep))
    return {
        "n": n,
        "k": k,
        "keep": keep,
        "gone": gone,
        "budget": budget,
        "points": points,
        "ref": _REFERENCE,
        "violation": violation,
        "answers": [
            true(points),
            estimated(points, budget),
            answer(others),
            answer(np.vstack([others, points[gone]])),
        ],
        "own_ref": own_ref,
        "margin": np.max(margin) - 1,
        "survivors": survivors,
        "evicted": evicted,
    }


def _select(points: Floats, ref: Floats | None, keep: int, violation: Floats) -> list[int]:
    rows, order = list(range(len(points))), oracle.precedence(points, None, keep, violation)
    while len(rows) > keep:
        del rows[oracle.evict(points[rows], ref, violation[rows], order[rows])]
    return rows


def _push(points: Floats, ref: Floats | None, size: int, violation: Floats) -> list[int]:
    rows, evicted = list(range(size)), []
    for row in range(size, len(points)):
        rows.append(row)
        evicted.append(rows.pop(oracle.evict(points[rows], ref, violation[rows])))
    return evicted

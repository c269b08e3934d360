"""Turning arguments into arrays and options, and saying what is wrong with them."""

from __future__ import annotations

import functools
import math
import numbers
import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.face.engine import MAX_OBJECTIVES, MAX_POINTS, NAMED_BUDGETS, NO_BUDGET, Engine, Options
from hvcompile.face.labels import Labels
from hvcompile.face.lookup import find_backend
from hvcompile.face.results import Floats

Flags = bool | Sequence[bool] | Mapping[Any, bool] | NDArray[np.bool_]
Vector = ArrayLike | Mapping[Any, float]
Budget = float | Literal["auto", "fast"] | None

DOUBLE = np.dtype(np.float64)
_ARRAY, _AUTO, _ONE, _DEFAULTS = np.ndarray, "auto", 1, Options()


def _as_array(values: Any, what: str) -> NDArray[Any]:
    """Any array-like as an array, of whatever type, without copying one that is already."""
    if type(values) is _ARRAY:
        return values
    if type(values) is list and len(values) > MAX_POINTS:
        refuse_count(len(values))
    try:
        array = np.asarray(values)
    except ValueError:
        widths = [np.size(np.asarray(row, object)) for row in values]
        row = next((i for i, width in enumerate(widths) if width != widths[0]), None)
        if row is None:
            raise ValueError(f"{what} must hold numbers, but some cells are sequences") from None
        raise ValueError(f"row {row} of {what} has {widths[row]} values, but row 0 has {widths[0]}") from None
    if array.dtype is DOUBLE and type(values) is list:
        return array
    if array.dtype.kind in "US":  # One text cell turns every number into text, and hides where it was.
        return np.asarray(values, object)
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        return np.where(values.mask, np.nan, array)
    return array


def _as_doubles(array: NDArray[Any], what: str) -> Floats:
    """C-ordered, aligned doubles. A missing value becomes NaN."""
    if array.dtype is DOUBLE:
        return array if array.flags.carray else array.copy()
    if array.dtype.kind in "iub":
        return array.astype(DOUBLE, order="C")
    if array.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return array.astype(DOUBLE, order="C")
    if array.dtype.kind not in "OUS":
        raise ValueError(f"{what} must hold real numbers, not {array.dtype}")
    doubles = np.empty(array.size)
    for i, cell in enumerate(array.ravel().tolist()):
        try:
            doubles[i] = _as_double(cell)
        except (TypeError, ValueError, OverflowError):
            where = (
                "row {}, column {}".format(*divmod(i, array.shape[1])) if array.ndim == 2 else f"entry {i}"
            )
            raise ValueError(f"{where} of {what} is {cell!r:.40}, which is no real number") from None
    return doubles.reshape(array.shape)


def _as_double(cell: Any) -> float:
    if cell is None or type(cell).__name__ == "NAType":
        return math.nan
    if isinstance(cell, str | bytes | complex):
        raise TypeError(cell)
    return float(cell)


def as_rows(values: ArrayLike, what: str, width: int | None = None, limit: int | None = None) -> Floats:
    """A table of doubles. An empty list has no rows, and `width` columns if that is known."""
    array = _as_array(values, what)
    if array.ndim != 2 or array.shape == (0, 0):
        if array.shape in ((0,), (0, 0)):
            return np.empty((0, width or 0))
        if array.ndim == 0:
            raise ValueError(f"{what} must be a table of numbers, not {type(values).__name__}")
        hint = "; put a single row in a list" if array.ndim == 1 else ""
        raise ValueError(f"{what} must have rows and columns, but its shape is {array.shape}{hint}")
    n, k = array.shape
    if n > MAX_POINTS:
        refuse_count(n)
    if width is not None and k != width:
        raise ValueError(f"{what} has {k} columns, but {width} are expected")
    if limit is not None and not 0 < k <= limit:
        hint = "; each row must be a point" if k and n <= limit else ""
        raise ValueError(f"{what} has {k} objectives, but 1 to {limit} are supported{hint}")
    return _as_doubles(array, what)


def as_points(points: Any, k: int | None = None) -> Floats:
    """One row per point, within the limits."""
    return as_rows(points, "points", k, MAX_OBJECTIVES)


def as_vector(values: Any, what: str, length: int, unit: str = "objectives") -> Floats:
    """Exactly `length` doubles."""
    array = _as_array(values, what)
    if array.shape != (length,):
        if array.ndim != 1 and array.shape not in ((1, length), (length, 1)):
            if array.ndim == 0 and length == 1:
                return _as_doubles(array.reshape(1), what)
            found = f"its shape is {array.shape}" if array.ndim else f"it is {values!r:.40}"
            raise ValueError(f"{what} must be a sequence of {length} numbers, but {found}")
        if array.size != length:
            raise ValueError(f"{what} has {array.size} values, but there are {length} {unit}")
        array = array.reshape(length)
    return _as_doubles(array, what)


def as_reference(ref: Any, k: int) -> Floats:
    """One value per objective; a lone number serves for all."""
    if isinstance(ref, float):
        return np.array([ref] * k)
    if type(ref) is not list and isinstance(ref, numbers.Real):
        ref = [ref] * k
    return as_vector(ref, "ref", k)


def as_violations(violation: Any, points: Any, n: int) -> Floats:
    """One value for each of the `n` points. A Series is matched with a DataFrame's index."""
    if hasattr(violation, "keys"):
        violation = match_labels(Labels.of_rows(points), violation, "violation")
    return as_vector(violation, "violation", n, "points")


def match_labels(labels: Labels, values: Any, what: str) -> Any:
    """`values` in the order of the points' labels. A dict has no order to go by if they have none."""
    if not hasattr(values, "keys"):
        return values
    if isinstance(values, Mapping) and not labels.names:
        raise ValueError(f"{what} is a dict, but the points have no labels to match it with; give a list")
    return labels.vector(values, what)


def as_call(
    model: Any,
    points: Any,
    ref: Any,
    maximize: Any,
    tolerance: Any,
    budget: Any,
    threads: Any,
    own: bool = False,
    labels: Labels | None = None,
) -> tuple[Engine, Floats, Floats | None, Options]:
    """The engine for a call, and its arguments. With `own`, the call can choose its own reference.

    `labels` receives the objectives' labels, for a caller that has further arguments to match with them.
    On small sets these checks cost more than the answer, so the usual case calls as little as it can.
    """
    backend = find_backend(model)
    if type(points) is not _ARRAY or hasattr(ref, "keys") or hasattr(maximize, "keys"):
        labels = labels or Labels()
        points = labels.table(points, "points")
        ref, maximize = match_labels(labels, ref, "ref"), match_labels(labels, maximize, "maximize")
    if (
        type(points) is not _ARRAY
        or points.dtype is not DOUBLE
        or points.ndim != 2
        or not points.flags.carray
    ):
        points = as_points(points)
    n, k = points.shape
    if n > MAX_POINTS or not 0 < k <= MAX_OBJECTIVES:
        points = as_points(points)
        # That let only an empty list through, which takes its objectives from the other arguments.
        k = next((np.size(values) for values in (ref, maximize) if np.ndim(values)), backend.objectives or 1)
        points = np.empty((0, as_count(k, "the number of objectives", 1, MAX_OBJECTIVES)))
    if ref is None:
        if not own and backend.takes_reference:
            raise ValueError("ref is needed; reference_point(points) gives a usual one")
    elif type(ref) is not _ARRAY or ref.dtype is not DOUBLE or ref.shape != (k,) or not ref.flags.carray:
        ref = as_reference(ref, k)
    if (
        maximize is False
        and threads is _ONE
        and type(tolerance) is float
        and not tolerance
        and budget is _AUTO
    ):
        options = _DEFAULTS
    else:
        options = as_options(k, maximize, tolerance, budget, threads)
    return backend.engines.get(k) or backend.engine(k), points, ref, options


def as_count(value: Any, what: str, least: int, most: int | None = None) -> int:
    """A whole number within limits."""
    try:
        count = operator.index(value)
    except TypeError:
        raise ValueError(f"{what} must be a whole number, not {value!r:.40}") from None
    if count < least or (most is not None and count > most):
        limits = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise ValueError(f"{what} must be {limits}, not {count:,}")
    return count


def as_options(k: int, maximize: Any, tolerance: Any, budget: Any, threads: Any) -> Options:
    """The checked keyword options."""
    if type(maximize) is not bool:
        flags = np.asarray(maximize, object).tolist()
        maximize = tuple(flags) if isinstance(flags, list) else flags
    try:
        return _remembered_options(k, maximize, tolerance, budget, threads)
    except TypeError:  # Something cannot be hashed.
        return _parse_options(k, maximize, tolerance, budget, threads)


def _parse_options(k: int, maximize: Any, tolerance: Any, budget: Any, threads: Any) -> Options:
    flags = maximize if isinstance(maximize, tuple) else (maximize,) * k
    if not all(isinstance(flag, numbers.Real | np.bool_) and flag in (0, 1) for flag in flags):
        raise ValueError(f"maximize must be True, False or one such flag per objective, not {maximize!r:.60}")
    if len(flags) != k:
        raise ValueError(f"maximize has {len(flags)} flags, but there are {k} objectives")
    if not (isinstance(tolerance, numbers.Real) and 0 <= float(tolerance) < math.inf):
        raise ValueError(f"tolerance must be a finite number from 0 up, not {tolerance!r:.40}")
    if isinstance(budget, numbers.Real) and not isinstance(budget, bool) and float(budget) >= 0:
        cap = NO_BUDGET if budget == math.inf else max(float(budget), 1.0)
    elif budget is None or (isinstance(budget, str) and budget in NAMED_BUDGETS):
        cap = NAMED_BUDGETS[budget]
    else:
        raise ValueError(f'budget must be "auto", "fast", None or a number from 0 up, not {budget!r:.40}')
    packed = bytes(map(bool, flags)) if any(flags) else b""
    return Options(packed, float(tolerance), cap, min(as_count(threads, "threads", 1), 64))


_remembered_options = functools.lru_cache(maxsize=256, typed=True)(_parse_options)


def signs_of(options: Options, k: int) -> Floats:
    """What turns each objective into one that is minimised."""
    return 1.0 - 2.0 * np.frombuffer(options.maximize, np.uint8) if options.maximize else np.ones(k)


def check_points(points: Floats, options: Options, finite: bool = False, what: str = "points") -> None:
    """Refuses the first row with a NaN, or with an infinity on the good side, or if `finite` on either."""
    good = np.isfinite(points) if finite else points * signs_of(options, points.shape[1]) > -math.inf
    if not good.all():
        row, column = divmod(int(good.argmin()), points.shape[1])
        value = points[row, column]
        why = "a moments model cannot take" if finite else "would make the hypervolume infinite"
        cause = "NaN" if math.isnan(value) else f"{value}, which {why}"
        raise ValueError(f"row {row}, column {column} of {what} is {cause}")


def check_reference(ref: Floats | None) -> None:
    """Refuses a reference point that is not finite."""
    if ref is not None and not np.isfinite(ref).all():
        raise ValueError(f"ref must be finite, not {ref.tolist()}")


def refuse_reference() -> NoReturn:
    raise ValueError("a moments model knows only reference_point() of the current points; leave ref out")


def refuse_count(n: int) -> NoReturn:
    raise ValueError(f"there are {n:,} rows, but the limit is {MAX_POINTS:,}")


def refuse_empty() -> NoReturn:
    raise ValueError("there are no points, so none is the least contributor")


def refuse_range() -> NoReturn:
    raise ValueError("the result is too large for a double; rescale the objectives")

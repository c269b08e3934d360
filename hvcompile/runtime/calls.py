"""The calls of a compiled library that keep no state."""

from __future__ import annotations

from threading import get_ident
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from hvcompile.face import checks
from hvcompile.face.engine import Options
from hvcompile.face.results import Floats, Integers
from hvcompile.runtime import interrupts
from hvcompile.runtime.library import Library
from hvcompile.runtime.workspace import KEPT, Block, idle

# The status codes of the C header.
WORKSPACE, POINT, REFERENCE, EMPTY, RANGE, CANCELLED = 4, 5, 6, 7, 10, 11


class CCalls:
    """Each call releases the GIL and takes a workspace of its own, so threads may share this."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.identity = library.identity
        self.ffi = ffi = library.ffi
        self.view, self.new = ffi.from_buffer, ffi.new
        self.doubles, self.sizes, self.int64s = map(ffi.typeof, ("double[]", "size_t[]", "int64_t[]"))
        self.flag_type = ffi.typeof("int *")
        self.estimate_type = library.pointer_type("estimate")
        self.choice_type = library.pointer_type("choice")
        self.workspace_size = library.function("workspace_size")
        self._hypervolume = library.function("hypervolume")
        self._hypervolume_size = library.function("hypervolume_workspace_size", self.workspace_size)
        self._contributions = library.function("contributions")
        self._least_contributor = library.function("least_contributor")
        self._select = library.function("select")
        self._poll = interrupts.poll_callback(ffi)
        self._structs: dict[Options, tuple[Any, Any, Any]] = {}

    def structs(self, options: Options) -> tuple[Any, Any, Any]:
        """The C options with and without polling, and the flags that both point to."""
        try:
            return self._structs[options]
        except KeyError:
            pass
        ffi, kind = self.ffi, self.library.pointer_type("options")
        flags = ffi.new("unsigned char[]", options.maximize) if options.maximize else ffi.NULL
        fields = {**options._asdict(), "maximize": flags}
        structs = ffi.new(kind, {**fields, "poll": self._poll}), ffi.new(kind, fields), flags
        if hasattr(structs[0], "progress"):  # A vendored kernel may be of an earlier release.
            structs[0].progress = interrupts.progress
        if len(self._structs) > 256:
            self._structs.clear()
        self._structs[options] = structs
        return structs

    def run(self, function: Any, n: int, k: int, options: Options, inputs: Any, outputs: Any) -> int:
        """Calls `function(*inputs, options, workspace, size, *outputs)` and returns its status."""
        structs = self._structs.get(options) or self.structs(options)
        struct = structs[get_ident() != interrupts.main_thread]
        try:
            space = idle.pop()
        except IndexError:
            space = self._workspace(function, n, k, struct)
        status: int = function(*inputs + (struct, space.pointer, space.size) + outputs)  # noqa: RUF005 (faster)
        if status == WORKSPACE:
            space = self._workspace(function, n, k, struct)
            status = function(*inputs, struct, space.pointer, space.size, *outputs)
        if space.worth_keeping and len(idle) < KEPT:
            idle.append(space)
        return status

    def _workspace(self, function: Any, n: int, k: int, struct: Any) -> Block:
        size = self._hypervolume_size if function is self._hypervolume else self.workspace_size
        return Block(size(n, k, struct))

    def fail(self, status: int, points: Floats | None, ref: Floats | None, options: Options) -> NoReturn:
        """Raises the error for a status, in the words that the NumPy target uses."""
        if status == CANCELLED:
            raise interrupts.interruption()
        if status in (POINT, REFERENCE):
            checks.check_reference(ref)
        if status == POINT and points is not None:
            checks.check_points(points, options)
            checks.check_points(points, options, finite=True)
        refusals = {
            REFERENCE: checks.refuse_reference,
            EMPTY: checks.refuse_empty,
            RANGE: checks.refuse_range,
        }
        if status in refusals:
            refusals[status]()
        raise ValueError(self.ffi.string(self.library.function("strerror")(status)).decode())

    def optional(self, values: Floats | None) -> Any:
        """A pointer to the array, or NULL."""
        return self.ffi.NULL if values is None else self.view(self.doubles, values)

    def problem(self, points: Floats, ref: Floats | None) -> tuple[Any, int, int, Any]:
        """The four arguments with which most functions begin."""
        n, k = points.shape
        return self.view(self.doubles, points), n, k, self.ffi.NULL if ref is None else ref.tolist()

    def bounded(self, n: int) -> tuple[Floats, Floats, Floats, tuple[Any, ...]]:
        """Arrays for contributions and their bounds, and the arguments through which C fills them."""
        value, lower, upper = np.empty(n), np.empty(n), np.empty(n)
        view, doubles = self.view, self.doubles
        exact = self.new(self.flag_type)
        return value, lower, upper, (view(doubles, value), view(doubles, lower), view(doubles, upper), exact)

    def hypervolume(
        self, points: Floats, ref: Floats | None, options: Options
    ) -> tuple[float, float, float, bool]:
        inputs, out = self.problem(points, ref), self.new(self.estimate_type)
        if status := self.run(self._hypervolume, inputs[1], inputs[2], options, inputs, (out,)):
            self.fail(status, points, ref, options)
        return out.value, out.lower, out.upper, out.exact != 0

    def contributions(
        self, points: Floats, ref: Floats | None, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]:
        return self.for_each_row(self._contributions, points, ref, options)

    def for_each_row(
        self, function: Any, points: Floats, ref: Floats | None, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]:
        """Calls a function that gives a value and its bounds for each point."""
        inputs = self.problem(points, ref)
        value, lower, upper, outputs = self.bounded(inputs[1])
        if status := self.run(function, inputs[1], inputs[2], options, inputs, outputs):
            self.fail(status, points, ref, options)
        return value, lower, upper, outputs[3][0] != 0

    def least_contributor(self, points: Floats, ref: Floats | None, options: Options) -> tuple[int, bool]:
        inputs, out = self.problem(points, ref), self.new(self.choice_type)
        if status := self.run(self._least_contributor, inputs[1], inputs[2], options, inputs, (out,)):
            self.fail(status, points, ref, options)
        return out.index, out.proven != 0

    def select(
        self, points: Floats, ref: Floats | None, violation: Floats | None, keep: int, options: Options
    ) -> tuple[Integers, bool, Floats]:
        n, k = points.shape
        survivors, used, proven = np.empty(keep, np.intp), np.empty(k), self.new(self.flag_type)
        inputs = *self.problem(points, ref), self.optional(violation), keep
        outputs = self.view(self.sizes, survivors), self.view(self.doubles, used), proven
        if status := self.run(self._select, n, k, options, inputs, outputs):
            self.fail(status, None, ref, options)
        return survivors.astype(np.int64, copy=False), proven[0] != 0, used

    def improvement(
        self, points: Floats, candidates: Floats, ref: Floats, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]:
        (n, k), m = points.shape, len(candidates)
        inputs = *self.problem(points, ref), self.view(self.doubles, candidates), m
        value, lower, upper, outputs = self.bounded(m)
        if status := self.run(self.library.function("improvement"), n + 1, k, options, inputs, outputs):
            if status == POINT:
                checks.check_points(points, options)
                checks.check_points(candidates, options, what="candidates")
            self.fail(status, points, ref, options)
        return value, lower, upper, outputs[3][0] != 0

    def hypervolume_history(
        self, points: Floats, ref: Floats, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]:
        return self.for_each_row(self.library.function("hypervolume_history"), points, ref, options)

    def uncovered_volumes(
        self, ranks: NDArray[np.uint32], levels: Floats, logarithms: bool, gradient: bool, options: Options
    ) -> tuple[Floats, Floats] | None:
        (n, k), m = ranks.shape, levels.shape[2]
        volumes, slopes, complete = np.empty(m), np.empty_like(levels), self.new(self.flag_type)
        inputs = self.view("uint32_t[]", ranks), n, k, self.view(self.doubles, levels), m, bool(logarithms)
        outputs = self.view(self.doubles, volumes), self.optional(slopes if gradient else None), complete
        if status := self.run(self.library.function("uncovered_volumes"), n, k, options, inputs, outputs):
            self.fail(status, None, None, options)
        return (volumes, slopes) if complete[0] else None

    def predict(self, features: Floats) -> Floats:
        out = np.empty(len(features))
        predict = self.library.function("predict")
        if status := predict(self.view(self.doubles, features), len(features), self.view(self.doubles, out)):
            self.fail(status, None, None, Options())
        return out

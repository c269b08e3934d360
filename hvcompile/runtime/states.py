"""Fronts and selectors that live in C buffers. The face keeps other threads out during a call."""

from __future__ import annotations

from typing import Any

import numpy as np

from hvcompile.face.engine import MAX_POINTS, Options, Roster
from hvcompile.face.results import Floats, Integers
from hvcompile.runtime.calls import CCalls
from hvcompile.runtime.workspace import Block

_REENTERED = "a signal handler cannot use a front or selector that is in the middle of a call"


class _Buffered:
    """A C object of one `kind`, with room for `capacity` points."""

    def __init__(
        self, kind: str, engine: CCalls, capacity: int, k: int, ref: Floats | None, options: Options
    ) -> None:
        self._kind, self._engine, self._k, self._ref, self._options = kind, engine, k, ref, options
        self._structs = engine.structs(options)
        self._functions: dict[str, Any] = {}
        self._busy = False
        self._held = self._allocate(capacity)
        _, block, _ = self._held
        self._call("init", block.size, capacity, k, engine.optional(ref), self._structs[0])

    def _function(self, name: str) -> Any:
        if name not in self._functions:
            self._functions[name] = self._engine.library.function(f"{self._kind}_{name}")
        return self._functions[name]

    def _allocate(self, capacity: int) -> tuple[Any, Block, int]:
        block = Block(self._function("size")(capacity, self._k))
        return (
            self._engine.ffi.cast(self._engine.library.pointer_type(self._kind), block.pointer),
            block,
            capacity,
        )

    def _pointer(self) -> Any:
        if self._busy:
            raise RuntimeError(_REENTERED)
        return self._held[0]

    def _call(self, name: str, *arguments: Any, points: Floats | None = None) -> None:
        if status := self._function(name)(self._pointer(), *arguments):
            self._engine.fail(status, points, self._ref, self._options)

    def snapshot(self) -> bytes:
        self._pointer()
        _, block, capacity = self._held
        return capacity.to_bytes(8, "little") + block.array.tobytes()

    def resume(self, snapshot: bytes) -> None:
        held = self._allocate(int.from_bytes(snapshot[:8], "little"))
        held[1].array[:] = np.frombuffer(snapshot, np.uint8, offset=8)
        self._held = held


class CFront(_Buffered):
    def __init__(self, engine: CCalls, k: int, ref: Floats | None, options: Options) -> None:
        super().__init__("front", engine, 16, k, ref, options)
        self._count = self._function("count")

    def add(self, points: Floats) -> list[int]:
        engine, needed = self._engine, self._count(self._pointer()) + len(points)
        if needed > self._held[2]:
            pointer, block, capacity = held = self._allocate(min(needed + needed // 2, MAX_POINTS))
            if status := self._function("grow")(pointer, block.size, capacity, self._held[0]):
                engine.fail(status, None, None, self._options)
            self._held = held
        slots = engine.ffi.new(engine.sizes, len(points))
        self._call("add", engine.view(engine.doubles, points), len(points), slots, points=points)
        return list(slots)

    def remove(self, slot: int) -> None:
        self._call("remove", slot)

    def members(self) -> tuple[list[int], Floats]:
        engine, n = self._engine, self._count(self._pointer())
        slots, points = np.empty(n, np.intp), np.empty((n, self._k))
        self._call("members", engine.view(engine.sizes, slots), engine.view(engine.doubles, points))
        return slots.tolist(), points

    def _measure(self, name: str, outputs: tuple[Any, ...]) -> None:
        pointer, function = self._pointer(), self._function(name)
        try:
            self._busy = True
            status = self._engine.run(
                function, self._count(pointer), self._k, self._options, (pointer,), outputs
            )
        finally:
            self._busy = False
        if status:
            self._engine.fail(status, None, self._ref, self._options)

    def hypervolume(self) -> tuple[float, float, float, bool]:
        out = self._engine.ffi.new(self._engine.estimate_type)
        self._measure("hypervolume", (out,))
        return out.value, out.lower, out.upper, out.exact != 0

    def contributions(self) -> tuple[Floats, Floats, Floats, bool]:
        value, lower, upper, outputs = self._engine.bounded(self._count(self._pointer()))
        self._measure("contributions", outputs)
        return value, lower, upper, outputs[3][0] != 0

    def least_contributor(self) -> tuple[int, bool]:
        out = self._engine.ffi.new(self._engine.choice_type)
        self._measure("least_contributor", (out,))
        return out.index, out.proven != 0


class CSelector(_Buffered):
    """Every argument of a push is made once, since at three objectives Python's share of it shows."""

    def __init__(self, engine: CCalls, size: int, k: int, ref: Floats | None, options: Options) -> None:
        super().__init__("selector", engine, size, k, ref, options)
        self._push = self._function("push")
        self._struct = self._structs[0]
        self._space = Block(engine.workspace_size(size + 1, k, self._struct))
        self._point = np.empty(k)
        self._point_view = engine.view(engine.doubles, self._point)
        self._evicted = engine.ffi.new("int64_t *")
        self._state = engine.ffi.new(engine.library.pointer_type("selector_state"))

    def push(self, point: Floats, violation: float) -> int:
        if self._busy:
            raise RuntimeError(_REENTERED)
        space, evicted = self._space, self._evicted
        try:
            self._busy = True
            self._point[...] = point
            if status := self._push(
                self._held[0], self._point_view, violation, self._struct, space.pointer, space.size, evicted
            ):
                self._engine.fail(status, None, self._ref, self._options)
            return evicted[0]
        finally:
            self._busy = False

    def push_many(self, points: Floats, violations: Floats) -> Integers:
        engine, pointer, push, struct, k = self._engine, self._pointer(), self._push, self._struct, self._k
        space, size = self._space.pointer, self._space.size
        evicted = np.empty(len(points), np.int64)
        rows, out = engine.view(engine.doubles, points), engine.view(engine.int64s, evicted)
        try:
            self._busy = True
            for i, violation in enumerate(violations.tolist()):
                if status := push(pointer, rows + i * k, violation, struct, space, size, out + i):
                    engine.fail(status, None, self._ref, self._options)
        finally:
            self._busy = False
        return evicted

    def _describe(self) -> Any:
        null = self._engine.ffi.NULL
        self._call("members", self._state, null, null, null, null)
        return self._state

    def roster(self) -> Roster:
        engine, state = self._engine, self._describe()
        view, doubles, null, n = engine.view, engine.doubles, engine.ffi.NULL, state.count
        ids, points, violations = np.empty(n, np.int64), np.empty((n, self._k)), np.empty(n)
        self._call(
            "members", null, view(engine.int64s, ids), view(doubles, points), view(doubles, violations), null
        )
        ref = np.array(engine.ffi.unpack(state.ref, self._k)) if state.has_ref else None
        return Roster(ids, points, violations, ref, state.pushes, state.exact != 0)

    def ranks(self) -> Integers:
        engine, null = self._engine, self._engine.ffi.NULL
        ranks = np.empty(self._describe().count, np.intp)
        self._call("members", null, null, null, null, engine.view(engine.sizes, ranks))
        return ranks.astype(np.int64, copy=False)

    def restore(self, roster: Roster) -> None:
        engine, state = self._engine, self._state
        state.count, state.pushes, state.exact = len(roster.ids), roster.pushes, roster.exact
        state.has_ref = roster.ref is not None
        if roster.ref is not None:
            state.ref[0 : self._k] = roster.ref.tolist()
        ids = engine.view(engine.int64s, roster.ids)
        self._call("restore", state, ids, engine.optional(roster.points), engine.optional(roster.violations))

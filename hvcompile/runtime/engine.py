"""The face's engine, on a compiled library."""

from hvcompile.face.engine import FrontState, Options, SelectorState
from hvcompile.face.results import Floats
from hvcompile.runtime.calls import CCalls
from hvcompile.runtime.states import CFront, CSelector


class CEngine(CCalls):
    """The calls that keep no state, and the fronts and selectors that are built on them."""

    def front(self, k: int, ref: Floats | None, options: Options) -> FrontState:
        return CFront(self, k, ref, options)

    def selector(self, size: int, k: int, ref: Floats | None, options: Options) -> SelectorState:
        return CSelector(self, size, k, ref, options)

"""All the calls, bound to one model."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from hvcompile.face.calls import contributions, hypervolume, least_contributor, reference_point, select
from hvcompile.face.checks import Vector, as_rows
from hvcompile.face.engine import Backend
from hvcompile.face.expected import expected_improvement
from hvcompile.face.front import Front
from hvcompile.face.improvement import hypervolume_history, improvement
from hvcompile.face.labels import Labels
from hvcompile.face.results import Estimate, Floats
from hvcompile.face.selector import Selector


class Kernel(Backend):
    """One model on one back end. Its methods are the functions and classes of the same names."""

    reference_point = staticmethod(reference_point)

    def hypervolume(self, points: ArrayLike, ref: Vector | None = None, **options: Any) -> Estimate[float]:
        """The volume that the points dominate, up to `ref`."""
        return hypervolume(points, ref, model=self, **options)

    def contributions(self, points: ArrayLike, ref: Vector | None = None, **options: Any) -> Estimate[Floats]:
        """What the hypervolume loses without each row."""
        return contributions(points, ref, model=self, **options)

    def least_contributor(self, points: ArrayLike, ref: Vector | None = None, **options: Any) -> Any:
        """The row that contributes least, or with `details=True` a `Choice`."""
        return least_contributor(points, ref, model=self, **options)

    def select(
        self,
        points: ArrayLike,
        keep: int,
        ref: Vector | None = None,
        violation: ArrayLike | None = None,
        **options: Any,
    ) -> Any:
        """The ascending row numbers of `keep` survivors, or with `details=True` a `Selection`."""
        return select(points, keep, ref, violation, model=self, **options)

    def improvement(
        self, points: ArrayLike, candidates: ArrayLike, ref: Vector, **options: Any
    ) -> Estimate[Floats]:
        """What each candidate alone would add to the hypervolume of the points."""
        return improvement(points, candidates, ref, model=self, **options)

    def hypervolume_history(self, points: ArrayLike, ref: Vector, **options: Any) -> Estimate[Floats]:
        """The hypervolume of the first row, of the first two, and so on."""
        return hypervolume_history(points, ref, model=self, **options)

    def expected_improvement(
        self, points: ArrayLike, mean: ArrayLike, sd: ArrayLike, ref: Vector, *flags: Any, **options: Any
    ) -> Any:
        """What each Gaussian candidate is expected to add, and with `gradient=True` its derivatives."""
        return expected_improvement(points, mean, sd, ref, *flags, model=self, **options)

    def predict(self, features: ArrayLike) -> Floats:
        """The raw formula on rows of features, in the order of `feature_names`."""
        rows = as_rows(
            Labels(self.feature_names).table(features, "features"), "features", len(self.feature_names)
        )
        return self.engine(self.objectives or next(iter(self.engines), 3)).predict(rows)

    def Front(self, points: ArrayLike, ref: Vector | None = None, **options: Any) -> Front:
        """A set of points that changes."""
        return Front(points, ref, model=self, **options)

    def Selector(self, size: int, objectives: int, ref: Vector | None = None, **options: Any) -> Selector:
        """A steady-state population."""
        return Selector(size, objectives, ref, model=self, **options)

    def __deepcopy__(self, memo: Any) -> Kernel:
        return self  # It never changes.

    def __repr__(self) -> str:
        return f"<Kernel {self.name}: a {self.kind} model>"

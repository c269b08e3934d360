"""Hypervolume selection of the elite, for Optuna."""

from __future__ import annotations

from typing import Any

import numpy as np
from optuna.study import Study, StudyDirection
from optuna.trial import FrozenTrial

from hvcompile.adapters.common import checked, survivors
from hvcompile.face.checks import as_count


class HypervolumeElite:
    """For `NSGAIISampler(elite_population_selection_strategy=...)`.

    Optuna does not pass the sampler's `population_size` on, so give the same here. Directions and
    constraints come from the study. The options are `ref`, `model`, `tolerance`, `budget` and `threads`,
    as for `select`.
    """

    def __init__(self, population_size: int, **options: Any) -> None:
        self.population_size = as_count(population_size, "population_size", 2)
        self.options = checked(options)

    def __call__(self, study: Study, population: list[FrozenTrial]) -> list[FrozenTrial]:
        maximize = [direction == StudyDirection.MAXIMIZE for direction in study.directions]
        f = np.array([trial.values for trial in population], np.float64).reshape(-1, len(maximize))
        # With the value first, max() passes a NaN on.
        violation = [sum(max(g, 0.0) for g in trial.constraints.values()) for trial in population]
        rows = survivors(f, self.population_size, violation, maximize=maximize, **self.options)
        return [population[row] for row in rows.tolist()]

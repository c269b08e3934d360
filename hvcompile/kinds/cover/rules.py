"""The cover kernel's straight-line rules, in the language of a model's `expr`.

Each becomes a function in both targets: `hv_NAME` in C, and `_NAME` in NumPy, where it takes arrays.
"""

from typing import NamedTuple

from hvcompile.kinds.cover.constants import CELL_WORK, SAMPLED_WORK


class Rule(NamedTuple):
    arguments: str
    expr: str
    meaning: str


RULES = {
    "scan_work": Rule("n, k", f"k * (n + {CELL_WORK})", "The work of opening a cell among n points."),
    "sample_work": Rule(
        "n, k", f"{2 * SAMPLED_WORK} * k * (n + {CELL_WORK})", "A generous guess at the work of one sample."
    ),
    "samples_within": Rule(
        "units",
        "units * sqrt(sqrt(sqrt(units)))",
        "The samples that one pass gets for so many times that work. Many samples share cells.",
    ),
    "next_threshold": Rule(
        "threshold, gap",
        "min(threshold, gap) / 8",
        "The threshold of the next pass about a point, after one that left this gap between its bounds.",
    ),
    "retry_threshold": Rule(
        "threshold", "1.25 * threshold", "The same, if a neighbour comes or goes in the meantime."
    ),
    "pass_variance": Rule(
        "noise, samples",
        "min(0.5 * noise + 0.1 / (samples * samples), 0.5)",
        "The relative variance of a sampled pass. Its strata make it less than the leaves' own `noise`.",
    ),
    "samples_wanted": Rule(
        "variance",
        "4 + 5 / sqrt(variance * sqrt(variance))",
        "How many samples about halve the error of an estimate with this relative variance.",
    ),
    "likely_factor": Rule(
        "variance, width",
        "(1 + width * sqrt(variance)) * (1 + width * sqrt(variance))",
        "The factor by which such an estimate may well be off: about 2 * width standard deviations.",
    ),
    "likely_width": Rule(
        "samples",
        "min(max(sqrt(sqrt(samples)) / 2.3 - 0.3, 1), 2.5)",
        "A search that can afford more samples takes more points for contenders.",
    ),
    "cautious_value": Rule(
        "value, variance",
        "value * (1 + 0.5 * sqrt(variance))",
        "An estimate that leans upwards, so that a noisy one is not the least by luck.",
    ),
    "drifted_variance": Rule(
        "variance, share",
        "min(variance + share * (0.05 + 4 * share), 1)",
        "The relative variance after a neighbour that seems to take this share has come or gone.",
    ),
    "prior_variance": Rule(
        "variance, ratio, fresh",
        "max(variance, (ratio - 1) * (1 - 1 / ratio) / 4 - fresh)",
        "An old estimate's variance, raised if a fresh one is off by a `ratio` that they cannot explain.",
    ),
}

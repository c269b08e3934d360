"""The cover kernel's straight-line rules, in the language of a model's `expr`.

Each becomes a function in both targets: `hv_NAME` in C, and `_NAME` in NumPy, where it takes arrays.
"""

from typing import NamedTuple

from hvcompile.kinds.cover.constants import CELL_WORK, FIRST_SAMPLES, SAMPLED_WORK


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
    "pass_units": Rule(
        "samples",
        "samples / sqrt(sqrt(sqrt(samples)))",
        "The other way round: about how many times that work a pass with so many samples takes.",
    ),
    "next_threshold": Rule(
        "threshold, gap",
        "min(threshold, gap) / 8",
        "The threshold of the next pass about a point, after one that left this gap between its bounds.",
    ),
    "retry_threshold": Rule(
        "threshold", "1.25 * threshold", "The same, if a neighbour comes or goes in the meantime."
    ),
    "formula_variance": Rule(
        "gap",
        "0.028 * gap * gap",
        "The formula's relative variance on a cell that it puts exp(gap) times below the upper bound.",
    ),
    "pass_variance": Rule(
        "noise, samples",
        "min(noise * (0.4 + 0.15 * sqrt(sqrt(samples))) + 0.01 / (samples * samples), 0.85)",
        "The relative variance of a sampled pass, from the sum of its leaves' variances.",
    ),
    "samples_wanted": Rule(
        "variance, difficulty",
        f"max(3 * sqrt(difficulty / variance), {FIRST_SAMPLES})",
        "The samples for a pass that is a good deal surer than an estimate with this relative variance.",
    ),
    "largest_pass": Rule(
        "samples",
        "1.2 * samples",
        "The most samples for one pass of a search that can afford so many in all. Later passes add to it.",
    ),
    "likely_factor": Rule(
        "variance, width",
        "(1 + width * sqrt(variance)) * (1 + width * sqrt(variance))",
        "The factor by which such an estimate may well be off: about 2 * width standard deviations.",
    ),
    "likely_width": Rule(
        "samples",
        "min(1 + sqrt(sqrt(samples)) / 8, 2.5)",
        "A search that can afford more samples takes more points for contenders.",
    ),
    "cautious_value": Rule(
        "value, variance",
        "value * (1 + 0.3 * sqrt(variance))",
        "An estimate that leans upwards, so that a noisy one is not the least by luck.",
    ),
    "share_taken": Rule(
        "bite",
        "bite * (0.25 + 0.75 * bite)",
        "What a newcomer likely takes of a contribution. Other points already cover most of a small bite.",
    ),
    "drifted_variance": Rule(
        "variance, bite",
        "min(variance + bite * (0.03 + bite), 1)",
        "The relative variance after a neighbour with this bite has come or gone.",
    ),
    "suspicion": Rule(
        "exposure, value, bar",
        "exposure * sqrt(bar / max(value, bar))",
        "How likely it is that newcomers have brought a contribution below `bar` unnoticed, as a rank only.",
    ),
    "prior_variance": Rule(
        "variance, ratio, fresh",
        "max(variance, (ratio - 1) * (1 - 1 / ratio) / 4 - fresh)",
        "An old estimate's variance, raised if a fresh one is off by a `ratio` that they cannot explain.",
    ),
}

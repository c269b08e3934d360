"""Expected improvement beside BoTorch, on one thread: `python -m benchmarks.expected_improvement PART K`."""

import argparse
import functools
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from botorch.acquisition.multi_objective.analytic import ExpectedHypervolumeImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.test_functions.multi_objective import DTLZ2
from botorch.utils.multi_objective.box_decompositions import FastNondominatedPartitioning
from botorch.utils.sampling import draw_sobol_samples
from botorch.utils.testing import MockModel, MockPosterior
from gpytorch.mlls import ExactMarginalLogLikelihood

import hvcompile as hv
from benchmarks.markdown import header, line
from benchmarks.timing import Stopwatch, best_of
from hvcompile.adapters.botorch import LogExpectedHypervolumeImprovement
from hvcompile.face.results import Floats
from hvcompile.optimize.shapes import draw_front

REF = 1.1
FITTING = {"options": {"maxiter": 50}}


def stock(model: Any, ref: Any, y: Any) -> Any:
    """BoTorch's analytic EHVI on its faster decomposition."""
    return ExpectedHypervolumeImprovement(model, ref.tolist(), FastNondominatedPartitioning(ref, y))


def candidates(m: int, k: int) -> tuple[Floats, Floats]:
    return draw_front("concave", m, k, seed=8), np.random.default_rng(8).uniform(0.05, 0.2, (m, k))


def calls(k: int) -> list[object]:
    """Value and gradient for each candidate of a batch. No model is evaluated on either side."""
    n, m = (100, 256) if k <= 3 else (100, 32) if k <= 5 else (15, 32)
    points, (mean, sd) = draw_front("concave", n, k, seed=7), candidates(m, k)
    means, sds = (torch.tensor(table[:, None], requires_grad=True) for table in (mean, sd))
    with Stopwatch() as decomposing:
        acquisition = stock(
            MockModel(MockPosterior()), torch.full((k,), -REF, dtype=torch.double), -torch.tensor(points)
        )

    def theirs() -> list[Floats]:
        acquisition.model = MockModel(MockPosterior(mean=-means, variance=sds**2))
        values = acquisition(torch.zeros(m, 1, 1, dtype=torch.double))
        return [
            part.detach().numpy().squeeze()
            for part in (values, *torch.autograd.grad(values.sum(), (means, sds)))
        ]

    ours: Any = functools.partial(hv.expected_improvement, points, mean, sd, REF, gradient=True)
    error = max(
        np.abs(np.asarray(a) - b).max() / np.abs(b).max() for a, b in zip(ours(), theirs(), strict=True)
    )
    slow, fast = best_of(theirs, 3) / m, best_of(ours, 10) / m
    times = f"{decomposing.seconds:.2f} s", f"{slow * 1e6:,.0f} µs", f"{fast * 1e6:.1f} µs"
    return [k, n, m, *times, f"{slow / fast:.0f}", f"{error:.0e}"]


def many(k: int) -> list[object]:
    """32 candidates with gradients, for 100 points. Memory is the peak of what Python and NumPy allocate."""
    points, (mean, sd) = draw_front("concave", 100, k, seed=7), candidates(32, k)
    hv.hypervolume(points[:1], REF)
    tracemalloc.start()
    with Stopwatch() as watch:
        found = hv.expected_improvement(points, mean, sd, REF, log=True, gradient=True)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [k, f"{watch.seconds / 32 * 1e3:.1f} ms", f"{peak / 1e6:.0f} MB", "yes" if found.exact else "no"]


def optimise(k: int, make: Callable[[Any, Any, Any], Any]) -> list[str]:
    """Four steps on DTLZ2 from 24 Sobol points, with the fitting of the model."""
    torch.manual_seed(0)
    problem, ref = (
        DTLZ2(dim=k + 1, num_objectives=k, negate=True).double(),
        torch.full((k,), -1.5, dtype=torch.double),
    )
    x = draw_sobol_samples(problem.bounds, n=24, q=1, seed=0).squeeze(1)
    with Stopwatch() as watch:
        for _ in range(4):
            y = problem(x)
            model = SingleTaskGP(x, y)
            fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model), optimizer_kwargs=FITTING)
            design, _ = optimize_acqf(make(model, ref, y), problem.bounds, 1, num_restarts=8, raw_samples=256)
            x = torch.cat([x, design])
    volumes = hv.hypervolume_history(problem(x).numpy(), ref.numpy(), maximize=True).value
    return [f"{watch.seconds:.1f} s", f"{volumes[23]:.3f} to {volumes[-1]:.3f}"]


def loop(k: int) -> list[object]:
    hv.hypervolume(np.zeros((1, k)), REF)
    ours = optimise(
        k, LogExpectedHypervolumeImprovement
    )  # First, so that BoTorch's warm-up counts against us.
    return [k, *optimise(k, stock), *ours]


PARTS = {
    "calls": (
        calls,
        ["Points", "Batch", "BoTorch's decomposition", "BoTorch", "hvcompile", "Ratio", "Difference"],
    ),
    "many": (many, ["For each candidate", "Memory", "Exact"]),
    "loop": (loop, ["BoTorch", "Its hypervolume", "hvcompile", "Its hypervolume"]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("objectives", type=int, nargs="+")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    measure, columns = PARTS[arguments.part]
    header(["Objectives", *columns])
    for objectives in arguments.objectives:
        line(measure(objectives))

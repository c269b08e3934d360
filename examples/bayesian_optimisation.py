"""Bayesian optimisation of DTLZ2 with 7 objectives, by expected hypervolume improvement.

It needs `pip install "hvcompile[botorch]"`. Run it as `python bayesian_optimisation.py [STEPS]`.
"""

import sys

import torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.test_functions.multi_objective import DTLZ2
from botorch.utils.sampling import draw_sobol_samples
from gpytorch.mlls import ExactMarginalLogLikelihood

import hvcompile as hv
from hvcompile.adapters.botorch import LogExpectedHypervolumeImprovement

FITTING = {"options": {"maxiter": 50}}  # Without a limit, fitting takes far longer than all the rest.

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 40
torch.manual_seed(0)
torch.set_num_threads(1)  # The matrices are too small to gain from more.

problem = DTLZ2(dim=8, num_objectives=7, negate=True).double()  # BoTorch maximises.
ref = torch.full((7,), -1.5, dtype=torch.double)
x = draw_sobol_samples(problem.bounds, n=20, q=1).squeeze(1)
y = problem(x)
start = len(x)

for _ in range(steps):
    model = SingleTaskGP(x, y)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model), optimizer_kwargs=FITTING)
    acquisition = LogExpectedHypervolumeImprovement(model, ref, y)
    design, _ = optimize_acqf(acquisition, problem.bounds, q=1, num_restarts=8, raw_samples=256)
    x, y = torch.cat([x, design]), torch.cat([y, problem(design)])

history = hv.hypervolume_history(y.numpy(), ref.numpy(), maximize=True).value
for count in sorted({*range(start, len(y), 10), len(y)}):
    print(f"{count} evaluations: hypervolume {history[count - 1]:.4f}")

"""An acquisition function for BoTorch."""

from collections.abc import Sequence
from typing import Any

import torch
from botorch.acquisition.multi_objective.base import MultiObjectiveAnalyticAcquisitionFunction
from botorch.acquisition.objective import PosteriorTransform
from botorch.models.model import Model
from botorch.utils.multi_objective.pareto import is_non_dominated
from botorch.utils.safe_math import logmeanexp
from botorch.utils.transforms import is_ensemble, t_batch_mode_transform
from torch import Tensor

import hvcompile

_LEAST_VARIANCE = 1e-30  # The square root has no derivative at 0.


class LogExpectedHypervolumeImprovement(MultiObjectiveAnalyticAcquisitionFunction):
    """The logarithm of the expected hypervolume improvement of one point (q = 1), with no box decomposition.

    Objectives are maximised, as everywhere in BoTorch, and their posteriors are taken to be independent.

    Args:
        model: A fitted model with an output for each objective.
        ref_point: The reference point.
        Y: The objective values so far, one row each. Dominated rows may be among them.
        posterior_transform: As in BoTorch. `ref_point` and `Y` describe the transformed outputs.
        options: `budget`, `tolerance` and `threads` for `hvcompile.expected_improvement`.
    """

    def __init__(
        self,
        model: Model,
        ref_point: Sequence[float] | Tensor,
        Y: Tensor,
        posterior_transform: PosteriorTransform | None = None,
        **options: Any,
    ) -> None:
        super().__init__(model=model, posterior_transform=posterior_transform)
        points, ref = _as_array(Y), _as_array(ref_point)
        self.options = options
        nothing = points[:0]  # Asking about no candidates checks the other arguments.
        hvcompile.expected_improvement(points, nothing, nothing, ref, maximize=True, **options)
        self.points, self.ref_point = points[is_non_dominated(torch.from_numpy(points)).numpy()], ref

    @t_batch_mode_transform(expected_q=1)
    def forward(self, X: Tensor) -> Tensor:
        """The value for each of a `batch_shape x 1 x d` tensor of designs."""
        posterior = self.model.posterior(X, posterior_transform=self.posterior_transform)
        mean, sd = posterior.mean, posterior.variance.clamp_min(_LEAST_VARIANCE).sqrt()
        values = _LogImprovement.apply(mean.squeeze(-2), sd.squeeze(-2), self)
        return logmeanexp(values, dim=-1) if is_ensemble(self.model) else values


def _as_array(values: Any) -> Any:
    return torch.as_tensor(values, dtype=torch.double).detach().cpu().numpy().copy()


class _LogImprovement(torch.autograd.Function):
    """Hands the kernel's own derivatives to autograd."""

    @staticmethod
    def forward(ctx: Any, mean: Tensor, sd: Tensor, owner: LogExpectedHypervolumeImprovement) -> Tensor:
        means, sds = (_as_array(table).reshape(-1, mean.shape[-1]) for table in (mean, sd))
        arguments = owner.points, means, sds, owner.ref_point
        if any(ctx.needs_input_grad):
            estimate, *slopes = hvcompile.expected_improvement(
                *arguments, log=True, gradient=True, maximize=True, **owner.options
            )
            ctx.save_for_backward(*(mean.new_tensor(slope).view(mean.shape) for slope in slopes))
        else:
            estimate = hvcompile.expected_improvement(*arguments, log=True, maximize=True, **owner.options)
        return mean.new_tensor(estimate.value).view(mean.shape[:-1])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, outer: Tensor) -> tuple[Tensor, Tensor, None]:
        by_mean, by_sd = ctx.saved_tensors
        return outer[..., None] * by_mean, outer[..., None] * by_sd, None

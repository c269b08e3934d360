# ruff: noqa: E402
import runpy
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("botorch")

from botorch.acquisition.multi_objective.analytic import ExpectedHypervolumeImprovement
from botorch.models import SingleTaskGP
from botorch.utils.multi_objective.box_decompositions import FastNondominatedPartitioning
from botorch.utils.testing import MockModel, MockPosterior

from hvcompile.adapters.botorch import LogExpectedHypervolumeImprovement

torch.set_num_threads(1)


def problem(k, dtype=torch.double):
    torch.manual_seed(k)
    x, y = torch.rand(10, 2, dtype=dtype), torch.rand(10, k, dtype=dtype)
    return SingleTaskGP(x, y).eval(), [0.1] * k, y


def stock(model, ref, y):
    return ExpectedHypervolumeImprovement(model, ref, FastNondominatedPartitioning(y.new_tensor(ref), y))


@pytest.mark.parametrize("k", [2, 3, 5])
def test_values_and_gradients_equal_botorch(k):
    x = torch.rand(3, 2, 1, 2, dtype=torch.double, requires_grad=True)
    theirs, ours = stock(*problem(k))(x), LogExpectedHypervolumeImprovement(*problem(k))(x).exp()
    torch.testing.assert_close(ours, theirs, rtol=1e-10, atol=1e-14)
    slopes = [torch.autograd.grad((values * torch.arange(2)).sum(), x)[0] for values in (ours, theirs)]
    torch.testing.assert_close(*slopes, rtol=1e-10, atol=1e-13)


def test_an_ensemble_averages_the_values_and_not_their_logarithms():
    _, ref, y = problem(3)
    mean = torch.rand(4, 5, 1, 3, dtype=torch.double)
    model = MockModel(MockPosterior(mean=mean, variance=mean / 10))
    model._is_ensemble = True
    x = torch.zeros(4, 1, 2, dtype=torch.double)
    ours = LogExpectedHypervolumeImprovement(model, ref, y)(x)
    torch.testing.assert_close(ours.exp(), stock(model, ref, y)(x), rtol=1e-10, atol=0)


@pytest.mark.filterwarnings("ignore:The model inputs are of type torch.float32")
def test_single_precision_and_a_reference_that_no_point_has_reached():
    model, _, y = problem(3, torch.float)
    x = torch.rand(4, 1, 2, requires_grad=True)
    values = LogExpectedHypervolumeImprovement(model, [20.0] * 3, y)(x)
    (slopes,) = torch.autograd.grad(values.sum(), x)
    assert values.dtype == torch.float and (values < -800).all() and values.isfinite().all()
    assert slopes.isfinite().all() and (slopes != 0).all()


def test_bad_arguments_are_refused_at_once():
    model, ref, y = problem(3)
    with pytest.raises(ValueError, match="ref has 2 values, but there are 3 objectives"):
        LogExpectedHypervolumeImprovement(model, ref[:2], y)
    y[4, 1] = torch.nan
    with pytest.raises(ValueError, match="row 4, column 1 of points is NaN"):
        LogExpectedHypervolumeImprovement(model, ref, y)


def test_the_example_improves_on_its_first_sample(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["", "2"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "bayesian_optimisation.py"))
    first, last = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert last > 1.05 * first

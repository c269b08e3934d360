import inspect
import json
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize import Run, Variation, get_problem, loop


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_LOG_ENTRIES", 37)
    return tmp_path / "run.npz"


class Counted:
    """DTLZ2 with a region of failures, which raises an exception at one call."""

    def __init__(self, objectives=3, raise_at=None):
        self.problem, self.calls, self.raise_at = get_problem("dtlz2", objectives), 0, raise_at

    def __call__(self, x):
        if self.calls == self.raise_at:
            self.raise_at = None
            raise ZeroDivisionError("the user's own")
        self.calls += 1
        return np.nan if x[3] > 0.7 else self.problem(x)


def run(objective, evaluations=400, seed=3, size=16, **options):
    bounds = objective.problem.lower, objective.problem.upper
    return hv.sms_emoa(objective, *bounds, size, evaluations, seed, archive=True, **options)


def assert_same(result, expected):
    for name, value in vars(expected).items():
        if name in ("population", "archive") and value is not None:
            np.testing.assert_equal(vars(getattr(result, name)), vars(value))
        else:
            np.testing.assert_equal(getattr(result, name), value)


@pytest.mark.parametrize("raise_at", [0, 1, 9, 16, 123, 399])
@pytest.mark.parametrize("batch", [1, 7])
def test_an_exception_loses_nothing_and_resuming_ends_the_same(path, raise_at, batch):
    expected, objective = run(Counted(), batch=batch), Counted(raise_at=raise_at)
    with pytest.raises(ZeroDivisionError) as caught:
        run(objective, batch=batch, checkpoint=path)
    partial = caught.value.partial_result
    if expected.archive.failed[:raise_at].all():
        assert partial is None
    else:
        np.testing.assert_equal(vars(partial.archive), vars(expected.archive[:raise_at]))
    assert_same(run(objective, batch=batch, checkpoint=path, resume=True, seed=None), expected)
    assert objective.calls == 400


@pytest.mark.parametrize(
    ("objectives", "options"),
    [(3, {}), (3, {"batch": 7}), (3, {"model": "paper_k3"}), (5, {"budget": 300}), (3, {"maximize": True})],
)
def test_a_finished_run_can_be_lengthened(path, objectives, options):
    objective, seen = Counted(objectives), []
    for evaluations in (16, 101, 101, 400):
        result = run(
            objective,
            evaluations,
            checkpoint=path,
            resume=True,
            callback=lambda r: seen.append(r.evaluations),
            **options,
        )
    assert_same(result, run(Counted(objectives), **options))
    assert seen == list(range(1, 401)) and objective.calls == 400


def test_given_members_survive_a_failure_before_the_first_push(path):
    given = run(Counted(), size=10)
    objective = Counted(raise_at=2)
    with pytest.raises(ZeroDivisionError):
        run(objective, initial=given, checkpoint=path)
    assert_same(run(objective, checkpoint=path, resume=True), run(Counted(), initial=given))


def test_an_interrupt_at_any_line_of_the_loop_loses_nothing(path):
    expected = run(Counted(), 120)
    files = (loop.__file__, inspect.getfile(Run), inspect.getfile(Variation))
    reached = set()
    for stop_at in range(600, 3600, 37):
        path.unlink(missing_ok=True)
        objective, lines = Counted(), iter(range(10**9))

        def trace(frame, event, argument, stop_at=stop_at, lines=lines):
            if frame.f_code.co_filename not in files:
                return None
            if event == "line" and next(lines) == stop_at:
                reached.add(frame.f_code.co_name)
                raise KeyboardInterrupt
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            with pytest.raises(KeyboardInterrupt):
                run(objective, checkpoint=path)
        finally:
            sys.settrace(before)
        assert_same(run(objective, 120, checkpoint=path, resume=True), expected)
        assert objective.calls <= 121  # One answer may have been on its way into the log.
    assert reached >= {"in_batches", "_push", "child"}


def test_the_rest_of_a_batch_is_kept_when_one_worker_fails(path):
    expected = run(Counted(), 40, batch=8)
    problem, fatal = get_problem("dtlz2", 3), expected.archive.x[26]

    def objective(x):
        if (x == fatal).all():
            raise KeyError("the user's own")
        return np.nan if x[3] > 0.7 else problem(x)

    objective.problem = problem
    with pytest.raises(KeyError) as caught:
        run(objective, 40, batch=8, jobs=2, checkpoint=path)
    assert "in objective" in str(caught.value.__cause__)
    np.testing.assert_array_equal(
        caught.value.partial_result.archive.x, np.delete(expected.archive.x[:32], 26, 0)
    )
    mended = Counted()
    assert_same(run(mended, 40, batch=8, checkpoint=path, resume=True), expected)
    assert mended.calls == 9


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_run_resumes(path):
    script = f"""
import os, signal, hvcompile as hv
from hvcompile.optimize import driver, get_problem, loop
loop._LOG_ENTRIES, driver.SAVE_SECONDS = 37, 0
driver.monotonic = lambda: 0.0
p = get_problem("dtlz2", 3)
die = lambda run: run.evaluations == 300 and os.kill(os.getpid(), signal.SIGKILL)
hv.sms_emoa(p, p.lower, p.upper, 16, 400, 3, checkpoint={str(path)!r}, archive=True, callback=die)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    problem, seen = get_problem("dtlz2", 3), []
    arguments = problem, problem.lower, problem.upper, 16, 400, 3
    result = hv.sms_emoa(*arguments, archive=True, checkpoint=path, resume=True, callback=seen.append)
    assert_same(result, hv.sms_emoa(*arguments, archive=True))
    assert 100 < len(seen) <= 137


def test_format_1_still_opens(path):
    path.write_bytes(Path(__file__).with_name("checkpoint_format_1.npz").read_bytes())
    objective = Counted()
    result = run(objective, 100, size=6, checkpoint=path, resume=True)
    assert objective.calls == 40 and len(result.archive) == 100
    kept = result.archive[~result.archive.failed]
    np.testing.assert_allclose(kept.f, objective.problem(kept.x), atol=1e-12)


def test_format_1_with_a_moving_reference_goes_on_with_the_selectors_own(path):
    path.write_bytes(Path(__file__).with_name("checkpoint_format_1_horizon.npz").read_bytes())
    with np.load(path) as saved:
        evaluated, old_ref = np.vstack([saved["archive_x"], saved["log_x"]]), saved["selector_ref"]
    problem, seen = get_problem("dtlz2", 10), []
    options = {"archive": True, "checkpoint": path, "resume": True, "callback": seen.append}
    result = hv.sms_emoa(problem, problem.lower, problem.upper, 12, 100, **options)
    np.testing.assert_array_equal(result.archive.x[:60], evaluated)
    assert len(seen) == 40 and not len(seen[-1].selector.state()["given_ref"])
    assert (result.ref > result.f.max(axis=0)).all() and (result.ref < old_ref).all()


def test_pickles_of_the_first_release_still_open():
    result, algorithm = pickle.loads(Path(__file__).with_name("result_and_pygmo_0.1.0.pickle").read_bytes())
    assert result.f.shape == (6, 10) and result.f.sum() == pytest.approx(16.869128394092034)
    assert result.repeatable and b"horizon" not in pickle.dumps((result, algorithm))
    assert (algorithm.gen, algorithm.seed) == (2, 1)


def test_a_checkpoint_is_never_overwritten_or_misused(path):
    run(Counted(), checkpoint=path)
    saved = path.read_bytes()
    for options, message in [
        ({"resume": False}, "exists already"),
        ({"size": 17}, "size = 16, but this one has 17"),
        ({"seed": 4}, "seed = 3"),
        ({"maximize": True}, "maximize"),
        ({"model": "paper_k3"}, "model"),
        ({"evaluations": 399}, "is at 400 evaluations"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(Counted(), checkpoint=path, **{"resume": True} | options)
    assert path.read_bytes() == saved


def test_damaged_foreign_and_newer_files_are_refused(path):
    run(Counted(), checkpoint=path)
    saved = path.read_bytes()
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    for content in (b"", b"x1,f1\n", saved[: len(saved) // 2]):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not the checkpoint of a run"):
            run(Counted(), checkpoint=path, resume=True)
    np.savez(path, **arrays | {"header": json.dumps(json.loads(str(arrays["header"])) | {"format": 3})})
    with pytest.raises(ValueError, match="needs a newer hvcompile"):
        run(Counted(), checkpoint=path, resume=True)


def test_an_unwritable_checkpoint_is_found_before_any_work(path):
    objective = Counted()
    with pytest.raises(OSError):
        run(objective, checkpoint=path / "nowhere.npz")
    assert objective.calls == 0

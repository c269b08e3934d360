"""Runs the properties on a model or on vendored files."""

from __future__ import annotations

import itertools
import math
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import hypothesis
from tqdm import tqdm

from hvcompile import oracle
from hvcompile.verify import accuracy as accuracy_table
from hvcompile.verify.baseline import load_baseline, regressions
from hvcompile.verify.isolation import Sandbox
from hvcompile.verify.properties import PROPERTIES, Property, Trials, measuring
from hvcompile.verify.properties.truth import Violation
from hvcompile.verify.records import PathLike
from hvcompile.verify.report import Failure, Report, VerificationError, load_failures
from hvcompile.verify.shrink import shrink
from hvcompile.verify.targets import Target, load_targets
from hvcompile.verify.trial import Trial

OBJECTIVES = range(2, 11)
EXAMPLES = 20
_WITHOUT_PYGMO = (
    "the accuracy table, and fronts too large for rational arithmetic (over "
    f"{oracle.rational_limit(3)} points at 3 objectives, or {oracle.rational_limit(8)} at 8), "
    "since pygmo is not installed"
)


def verify(subject: Any, **options: Any) -> Report:
    """Check a model or vendored files, and raise `VerificationError` if they fail. See `run_suite`."""
    __tracebackhide__ = True
    report = run_suite(subject, **options)
    if not report.ok:
        raise VerificationError(report)
    return report


def run_suite(
    subject: Any,
    *,
    objectives: Iterable[int] | None = None,
    properties: Iterable[str] | None = None,
    examples: int = EXAMPLES,
    seed: int = 0,
    accuracy: bool = True,
    baseline: PathLike | None = None,
    slack: float = 0.25,
    progress: bool = False,
    **loading: Any,
) -> Report:
    """Check a model or vendored files, and report what was found. Each target stops at its first failure.

    Args:
        subject: A bundled name, a model or its path, a directory of generated files, or one such file.
            A list from `load_targets` saves compiling files again.
        objectives: The counts to try: by default 2 to 10, or the one that a kernel was built for.
        properties: Names from `PROPERTIES`; by default all that apply.
        examples: Trials for each objective count, of the cheapest properties.
        seed: Another seed draws other trials.
        accuracy: Whether to measure the accuracy table.
        baseline: A file from `Report.save_baseline`. An error that exceeds its own there is a failure.
        slack: The share by which it may do so.
        progress: Whether to draw a bar on standard error, if that is a terminal.
        loading: `targets`, `model`, `compiler` and `flags`, as for `load_targets`.
    """
    chosen = [_property(name) for name in (PROPERTIES if properties is None else properties)]
    counts = None if objectives is None else sorted(set(objectives))
    if counts is not None and not (counts and counts[0] >= 2 and counts[-1] <= 32):
        raise ValueError(f"objective counts must be from 2 to 32, not {counts}")
    if examples < 1 or not slack >= 0:
        raise ValueError("examples must be at least 1, and slack at least 0")
    saved = None if baseline is None else load_baseline(baseline)
    if saved is not None:
        oracle.hypervolume([[0, 0]], [1, 1])  # a baseline needs pygmo, so say so now
    targets = subject if isinstance(subject, list) else load_targets(subject, **loading)
    steps = [(target, k) for target in targets for k in _counts(target, counts)]

    if not any(each.fits(target) for target, _ in steps for each in chosen):
        raise ValueError("nothing was checked: none of these properties and objective counts apply")

    report, failed = Report(), set()
    if not oracle.has_wfg():
        accuracy = False
        report.left_out.append(_WITHOUT_PYGMO)
    tabled = [target for target in targets if accuracy or saved is not None]
    for target in [each for each in tabled if len(each.having(*measuring.CALLS)) < len(measuring.CALLS)]:
        lacking = f"the accuracy table of {target.name} ({target.language}), which lacks a call that it needs"
        if saved is not None:
            raise ValueError(f"a baseline needs {lacking}")
        tabled.remove(target)
        report.left_out.append(lacking)
    report.edited = [f"{target.name} ({target.language})" for target in targets if target.edited]
    for target, k in tqdm(steps, "verifying", leave=False, disable=None if progress else True):
        if target in failed:
            continue
        with Sandbox(target, k) as sandbox:
            found = (_search(sandbox, each, k, examples, seed, report) for each in chosen)
            failure = next(filter(None, found), None)
            if failure is None and target in tabled:
                failure = _measure(sandbox, k, report)
        if failure is not None:
            report.failures.append(failure)
            failed.add(target)
    if saved is not None:
        report.regressions = regressions(report.accuracy, saved, slack)
    return report


def replay(subject: Any, path: PathLike, **loading: Any) -> Report:
    """Run only the trials in a file from `Report.save_failures`, on the kernels and targets that failed."""
    failures, report = load_failures(path), Report()
    targets = load_targets(subject, **loading)
    by_name = len({target.name for target in targets}) > 1
    for old, target in itertools.product(failures, targets):
        each = PROPERTIES[old.property]
        if target.language != old.language or (by_name and target.name != old.name):
            continue
        if not each.fits(target):
            raise ValueError(
                f"the property {each.name} needs the model and targets of the run that saved {path}"
            )
        report.trials[target.name, target.language, each.name] += 1
        with Sandbox(target, None if each.name == "formula" else old.trial.points.shape[1]) as sandbox:
            if message := _fault(sandbox, each, old.trial):
                report.failures.append(Failure(target.name, target.language, each.name, message, old.trial))
    if not report.trials:
        raise ValueError(f"{path} holds no failure of these kernels and targets")
    return report


def _property(name: str) -> Property:
    if name not in PROPERTIES:
        raise ValueError(f"there is no property {name!r}; choose from {', '.join(PROPERTIES)}")
    return PROPERTIES[name]


def _counts(target: Target, asked: Sequence[int] | None) -> Sequence[int]:
    if target.objectives is None:
        return asked or OBJECTIVES
    return [target.objectives] if asked is None or target.objectives in asked else []


def _search(
    sandbox: Sandbox, each: Property, k: int, examples: int, seed: int, report: Report
) -> Failure | None:
    """The first of the property's trials that fails, shrunk."""
    target = sandbox.target
    if not each.fits(target):
        return None
    own_seed = zlib.crc32(f"{seed} {each.name} {k}".encode())
    for trial in draw_trials(each.trials(target, k), math.ceil(examples * each.share), own_seed):
        report.trials[target.name, target.language, each.name] += 1
        if message := _fault(sandbox, each, trial):
            return _shrunk(sandbox, each, trial, message)
    return None


def draw_trials(strategy: Trials, count: int, seed: int) -> list[Trial]:
    """Examples from hypothesis, less its first, which is always the same and the simplest."""
    trials: list[Trial] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count + 1,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(trial: Trial) -> None:
        trials.append(trial)

    collect()
    return trials[-count:]


def _shrunk(sandbox: Sandbox, each: Property, trial: Trial, message: str) -> Failure:
    messages = {trial: message}

    def fails(candidate: Trial) -> bool:
        messages[candidate] = _fault(sandbox, each, candidate)
        return _cause(messages[candidate]) == _cause(message)

    smallest, target = shrink(trial, fails), sandbox.target
    return Failure(target.name, target.language, each.name, messages[smallest], smallest)


def _cause(message: str) -> str | None:
    """Tells a wrong answer from an exception, so that shrinking cannot wander into input that is refused."""
    first = message.partition(":")[0]
    return None if not message else first if first.endswith("Error") else "answer"


def _fault(sandbox: Sandbox, each: Property, trial: Trial) -> str:
    """What is wrong, or an empty string."""
    try:
        sandbox.call(each.check, trial)
    except Violation as violation:
        return str(violation)
    return ""


def _measure(sandbox: Sandbox, k: int, report: Report) -> Failure | None:
    """Add a row to the table, unless the kernel breaks a promise on its fronts, which are larger."""
    target, truths = sandbox.target, accuracy_table.fronts(k)
    try:
        report.accuracy.append(sandbox.call(accuracy_table.measure, truths))
    except Violation as violation:
        each = PROPERTIES[target.kind if target.oracle else "bounds"]
        trials = [trial for truth in truths for trial in accuracy_table.questions(truth)]
        for trial in trials:
            if message := _fault(sandbox, each, trial):
                return _shrunk(sandbox, each, trial, message)
        return Failure(target.name, target.language, each.name, f"{violation} (not repeatable)", trials[0])
    return None

"""Generated code is broken on purpose, and the properties must notice."""

import re
import subprocess

import pytest

from hvcompile.vendoring.self_test import generate_self_test
from hvcompile.verify import isolation, run_suite, shrink

# model, function, what it does first, the property that notices, at how many objectives
C_FAULTS = {
    "a closed form drops a point": (
        "default",
        "hv_closed_form",
        "count -= count > 4;",
        "exact",
        7,
    ),
    "bounds miss some points": ("default", "hv_bound_cell", "points.count = 1;", "bounds", 6),
    "an estimate is called exact": ("default", "hv_total", "((hv_tally *)tally)->stopped = 0;", "bounds", 6),
    "a tolerance is stretched": ("default", "hv_close_enough", "tolerance *= 1000;", "bounds", 8),
    "maximize is ignored": ("default", "hv_read_signs", "options = NULL;", "exact", 2),
    "NaN is let through": ("default", "hv_check_values", "count = 0;", "refusals", 3),
    "an add leaves the cache stale": ("default", "hv_note_coming", "return;", "selector", 4),
    "a remove leaves the cache stale": ("default", "hv_note_going", "return;", "front", 5),
    "the margin is fixed": ("default", "hv_margin_share", "return 0.1;", "select", 3),
    "the reference never moves": ("default", "hv_selector_follow", "if (s->has_ref) return;", "selector", 2),
    "violations are ignored": ("default", "hv_select", "violation = NULL;", "select", 3),
    "threads get more budget": (
        "default",
        "hv_set_hypervolume",
        "job->budget *= job->threads;",
        "threads",
        9,
    ),
    "C leans to the upper bound": ("default", "hv_formula", "return 0.9;", "agreement", 6),
    "predict reads the wrong row": ("paper_k3", "hv_predict", "features += --rows > 0;", "formula", 3),
    "a quantile is off": ("paper_k3", "hv_between", "share = 0.5;", "moments", 3),
    "moments keep a removed point": ("paper_k3", "hv_set_erase", "index = 0;", "front", 3),
}

PYTHON_FAULTS = {
    "a shell is lost": ("default", "_shell", "inner = outer", "exact", 6),
    "the model is ignored": ("default", "_formula", "return 0.9 + 0 * s.count", "agreement", 6),
    "an add leaves the cache stale": ("default", "note_coming", "return", "selector", 4),
    "the first of equals goes": (
        "default",
        "least",
        "return int(self.contributions(options)[0].argmin()), True",
        "ties",
        2,
    ),
    "violations are ignored": ("default", "_faults", "violation = np.zeros_like(violation)", "selector", 2),
    "moments select badly": ("paper_k3", "least", "return 0, False", "select", 3),
}


def edit(path, function, statement):
    """Puts a statement at the start of a function's body."""
    if path.suffix == ".c":
        pattern, replacement = rf"^\w[^\n;(]*\b{function}\([^;{{]*\{{", rf"\g<0> {statement}"
    else:
        pattern, replacement = rf"^( *)def {function}\([^\n]*:\n", rf"\g<0>\1    {statement}\n"
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.MULTILINE)
    assert count == 1, f"{function} is defined {count} times: name another function that has this job"
    path.write_text(text)


def broken(build, model, suffix, function, statement, name, k):
    language = {".c": "c", ".py": "numpy"}[suffix]
    folder = build(model, name="hv", targets=["c", "numpy"] if name == "agreement" else [language])
    edit(folder / f"hv{suffix}", function, statement)
    options = {"objectives": [k], "properties": [name], "examples": 100, "accuracy": False}
    (failure,) = run_suite(folder, model=model, flags=["-O0"], **options).failures
    assert failure.property == name
    return failure


@pytest.mark.parametrize(
    ("suffix", "fault"),
    [
        pytest.param(suffix, fault, id=f"{suffix[1:]}: {title}")
        for suffix, faults in ((".c", C_FAULTS), (".py", PYTHON_FAULTS))
        for title, fault in faults.items()
    ],
)
def test_a_wrong_answer_is_noticed(build, monkeypatch, suffix, fault):
    monkeypatch.setattr(shrink, "SECONDS", 0.0)
    model, *rest = fault
    failure = broken(build, model, suffix, *rest)
    assert not re.match(r"\w+Error|the kernel", failure.message), "it must be the answer that gives it away"


@pytest.mark.parametrize("model", ["default", "paper_k3"])
def test_the_self_test_notices_them_too(build, run, model):
    """One build holds all the faults, and the environment switches one on."""
    folder = build(model, name="hv", targets=["c"])
    (folder / "hv_test.c").write_text(generate_self_test((folder / "hv.h").read_text()))
    faults = {title: fault for title, fault in C_FAULTS.items() if fault[0] == model}
    for title, (_, function, statement, *_) in faults.items():
        edit(folder / "hv.c", function, f'if (!strcmp(getenv("FAULT"), "{title}")) {{ {statement} }}')
    run("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-c", "hv_test.c", cwd=folder)
    flags = ["-O1", "-DHV_THREADS", "-pthread", "-include", "stdlib.h"]
    run("cc", *flags, "hv.c", "hv_test.o", "-lm", "-o", "test", cwd=folder)

    def verdict(fault):
        result = subprocess.run([folder / "test"], env={"FAULT": fault}, capture_output=True, timeout=120)
        return result.returncode, result.stdout.split()[0]

    assert verdict("none") == (0, b"OK:")
    assert {title: verdict(title) for title in faults} == dict.fromkeys(faults, (1, b"FAILED"))


def test_a_crash_is_survived_and_shrunk(build):
    failure = broken(build, "default", ".c", "hv_hypervolume", "if (n > 2) __builtin_trap();", "exact", 3)
    assert "crashed" in failure.message
    assert len(failure.trial.points) == 3


def test_a_hang_is_survived(build, monkeypatch):
    monkeypatch.setattr(shrink, "SECONDS", 0.0)
    monkeypatch.setattr(isolation, "SECONDS", 0.3)
    failure = broken(build, "default", ".c", "hv_contributions", "for (;;) {}", "exact", 3)
    assert "no answer" in failure.message

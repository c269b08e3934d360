"""Every example in the manual runs, and prints what the page shows. runner.py gives the convention."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_page(page, directory):
    for name in ("examples", "generated"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, directory / name)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, Path(__file__).with_name("runner.py"), page],
        cwd=directory,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    if not (shutil.which("bash") and shutil.which("cc")):
        pytest.skip("the examples need bash and cc")
    if page.stem == "verify" or "import pygmo" in page.read_text(encoding="utf-8"):
        pytest.importorskip("pygmo")
    if page.stem in ("training", "exact-search"):  # These build many kernels that are used once.
        monkeypatch.setenv("HVCOMPILE_CFLAGS", "-O1")
    result = run_page(page, tmp_path)
    if result.returncode:
        pytest.fail(result.stderr, pytrace=False)


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def fence(info, text):
    return f"```{info}\n{text}\n```\n\n"


def test_the_runner_follows_its_convention(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        fence("python", "# third.py\nvalue = 1 / 3")
        + fence("sh no-run", "false")
        + fence("python", "from third import value")
        + fence("python", "print('a third is', value, 'or so')")
        + fence("text output", "a third is 0.333 ...")
        + fence("sh", "echo done > proof.txt")
    )
    assert run_page(page, tmp_path).stderr == ""
    assert (tmp_path / "proof.txt").read_text() == "done\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (fence("python", "1 / 0"), "ZeroDivisionError"),
        (fence("sh", "false | cat\ntrue"), "exit status 1"),
        (fence("c", "int hvkernel_predict(void);"), "exit status 1"),
        (fence("bash", "true"), "unknown kind of fence"),
        (fence("sh", "echo 0.336") + fence("text output", "0.333"), "but the example printed"),
        (fence("sh", "echo 12") + fence("text output", "11"), "but the example printed"),
        (fence("sh", "echo a b") + fence("text output", "a"), "but the example printed"),
    ],
    ids=range(7),
)
def test_the_runner_notices(text, complaint, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    result = run_page(page, tmp_path)
    assert result.returncode == 1
    assert complaint in result.stderr

"""Runs the examples of one Markdown page, in order, in the current directory: `python runner.py PAGE`.

Python fences share one namespace. Each sh fence is one run of bash. A C fence is compiled after hvkernel.h.
A fence whose first line is only a comment with a file name is saved under that name instead.
A fence opened as ```sh no-run is skipped, and one opened as ```text output is compared with what the
fence before it printed: numbers to the digits shown, and `...` for anything.
"""

import contextlib
import functools
import importlib
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import traceback
import types
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//|/\*) ([\w./-]+\.\w+)(?: \*/)?\n")
NUMBER = r"-?\d+(?:\.(?!\.)\d*)?(?:[eE][-+]?\d+)?"
TOKEN = re.compile(rf"\.\.\.|{NUMBER}|[^\W\d]+|\S")

CODE = {"python", "sh", "c", "cpp"}
DATA = {"", "text", "json", "csv", "toml", "yaml", "latex", "math", "make", "cmake", "diff", "mermaid"}


class Fence(NamedTuple):
    line: int
    language: str
    mark: str
    text: str


class ExampleError(Exception):
    pass


def fences(page):
    for match in FENCE.finditer(page):
        language, _, mark = match[3].strip().partition(" ")
        yield Fence(page.count("\n", 0, match.start()) + 1, language, mark, textwrap.dedent(match[4]))


def same_token(shown, printed):
    if shown == printed:
        return True
    if not (re.fullmatch(NUMBER, shown) and re.fullmatch(NUMBER, printed)) or shown.lstrip("-").isdigit():
        return False
    # The last digits of a double differ between processors.
    slack = max(10.0 ** Decimal(shown).as_tuple().exponent, 1e-9 * abs(float(shown)))
    return abs(float(shown) - float(printed)) <= slack


def same_output(shown, printed):
    tokens = TOKEN.findall(printed)
    reached = {0}  # how many printed tokens the shown ones so far can stand for
    for token in TOKEN.findall(shown):
        if token == "...":
            reached = set(range(min(reached), len(tokens) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(tokens) and same_token(token, tokens[i])}
        if not reached:
            return False
    return len(tokens) in reached


@contextlib.contextmanager
def redirected(file):
    """Sends all output, that of child processes too, to a file."""
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    for stream in saved:
        os.dup2(file.fileno(), stream)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


@functools.cache
def namespace():
    """A fresh `__main__`, as at the prompt, so that what the examples define can be pickled."""
    sys.modules["runner"] = sys.modules["__main__"]
    sys.modules["__main__"] = types.ModuleType("__main__")
    sys.path[0] = os.getcwd()
    return vars(sys.modules["__main__"])


def execute(fence, path):
    if fence.language == "python":
        importlib.invalidate_caches()
        exec(compile("\n" * fence.line + fence.text, path, "exec"), namespace())
    elif fence.language == "sh":
        subprocess.run(["bash", "-euo", "pipefail", "-c", fence.text], stdin=subprocess.DEVNULL, check=True)
    else:
        compiler = ["cc", "-std=c99", "-xc"] if fence.language == "c" else ["c++", "-xc++"]
        flags = ["-fsyntax-only", "-Werror", "-I.", "-Igenerated", "-include", "hvkernel.h", "-"]
        subprocess.run([*compiler, *flags], input=fence.text.encode(), check=True)


def run_fence(fence, path):
    """What the example printed."""
    if name := FILE_NAME.match(fence.text):
        Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
        Path(name[1]).write_text(fence.text, encoding="utf-8")
        return ""
    fault = None
    with tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as output:
        with redirected(output):
            try:
                execute(fence, path)
            except subprocess.CalledProcessError as error:
                fault = f"exit status {error.returncode}"
            except (Exception, SystemExit):
                fault = traceback.format_exc()
        output.seek(0)
        printed = output.read()
    if fault:
        raise ExampleError(f"this example failed:\n{fence.text}\n{printed}\n{fault}")
    return printed


def run_page(path):
    sys.stdout.reconfigure(write_through=True)
    printed = None
    for fence in fences(Path(path).read_text(encoding="utf-8")):
        try:
            if (fence.language, fence.mark) == ("text", "output"):
                if printed is None:
                    raise ExampleError("this output follows no example that ran")
                if not same_output(fence.text, printed):
                    raise ExampleError(f"the page shows:\n{fence.text}\nbut the example printed:\n{printed}")
            elif fence.language in CODE and not fence.mark:
                printed = run_fence(fence, path)
            elif fence.language in CODE and fence.mark == "no-run":
                printed = None
            elif fence.language not in DATA or fence.mark:
                raise ExampleError(f"unknown kind of fence. Those that run are {', '.join(sorted(CODE))}.")
        except ExampleError as error:
            sys.exit(f"{path}:{fence.line}: {error}")


if __name__ == "__main__":
    run_page(sys.argv[1])

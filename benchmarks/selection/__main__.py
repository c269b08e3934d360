"""python -m benchmarks.selection [PART...]

For `steps` and `errors`, --baseline is the Python interpreter of an environment that holds another version.
"""

from benchmarks.optimisers.study import command
from benchmarks.selection import evictions, ladder, quality

PARTS = {
    "fast": quality.fast,
    "ladder": ladder.ladder,
    "steps": evictions.steps,
    "first-pass": evictions.first_pass,
    "errors": evictions.errors,
}

if __name__ == "__main__":
    command(PARTS, "build/selection")()

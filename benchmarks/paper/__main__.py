"""python -m benchmarks.paper [PART...]"""

from benchmarks.optimisers.study import command
from benchmarks.paper import fronts, selection, whole_runs

PARTS = {
    "selection": selection.tables,
    "errors": fronts.errors,
    "calls": fronts.speeds,
    "runs": whole_runs.table,
}

if __name__ == "__main__":
    command(PARTS, "build/paper")()

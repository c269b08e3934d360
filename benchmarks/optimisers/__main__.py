"""python -m benchmarks.optimisers [PART...]"""

from benchmarks.optimisers import endurance, quality, speed, spread, workers
from benchmarks.optimisers.study import command

PARTS = {
    "speed": speed.hosts,
    "workers": workers.busy,
    "three": quality.three,
    "eight": quality.eight,
    "ten": quality.ten,
    "fifteen": quality.fifteen,
    "spread": spread.spread,
    "million": endurance.million,
}

if __name__ == "__main__":
    command(PARTS, "build/optimisers")()

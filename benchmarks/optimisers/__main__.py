"""python -m benchmarks.optimisers [PART...]"""

from benchmarks.optimisers import endurance, quality, speed
from benchmarks.optimisers.study import command

PARTS = {
    "speed": speed.hosts,
    "three": quality.three,
    "eight": quality.eight,
    "ten": quality.ten,
    "fifteen": quality.fifteen,
    "million": endurance.million,
}

if __name__ == "__main__":
    command(PARTS, "build/optimisers")()

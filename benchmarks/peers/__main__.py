"""python -m benchmarks.peers [PART...]"""

import click

from benchmarks.peers import estimates, exact, interfaces, selection
from benchmarks.peers.report import Report

PARTS = {
    "exact": exact.grid,
    "untuned": exact.untuned,
    "public": exact.public,
    "estimates": estimates.run,
    "push": selection.pushes,
    "select": selection.selects,
    "targets": interfaces.targets,
    "threads": interfaces.threads,
    "commands": interfaces.commands,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--limit", default=1.5, show_default=True, help="Seconds that a peer may take for one call.")
@click.option("--write", is_flag=True, help="Put the tables and plots into benchmarks/results/.")
def main(parts: tuple[str, ...], limit: float, write: bool) -> None:
    """Times the kernel beside moocore and pygmo. Run it on an otherwise idle machine."""
    for part in parts or PARTS:
        PARTS[part](Report(limit, write))


if __name__ == "__main__":
    main()

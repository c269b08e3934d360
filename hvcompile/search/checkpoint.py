"""The state of a training run as JSON: format 1."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from hvcompile.files import write_atomic
from hvcompile.search.evolution import State
from hvcompile.search.genes import Genome, is_gene
from hvcompile.search.settings import Settings

FORMAT = 1
_MARK = "hvcompile training checkpoint"


class Checkpoint(NamedTuple):
    data: str  # a digest of the rows that are fitted
    seed: int
    settings: dict[str, Any]
    states: list[State]

    @property
    def finished(self) -> bool:
        return all(state.generation >= self.settings["generations"] for state in self.states)

    def conflict(self, data: str, seed: int | None, settings: Settings) -> str | None:
        """Why it cannot go on as this run. Only the number of generations may differ, and not go back."""
        if seed not in (None, self.seed):
            return f"has seed {self.seed}, not {seed}"
        saved, given = json.loads(json.dumps([asdict(Settings()) | self.settings, asdict(settings)]))
        for key, value in given.items():
            if key != "generations" and value != saved[key]:
                return f"has {key} {saved[key]}, not {value}"
        if data != self.data:
            return "was made from other data"
        reached = max(state.generation for state in self.states)
        return f"is already at generation {reached}" if reached > settings.generations else None


def save_checkpoint(path: Path, data: str, seed: int, settings: Settings, states: Sequence[State]) -> None:
    searches = []
    for state in states:
        archive = [[cost, *state.archive[cost]] for cost in sorted(state.archive)]
        searches.append({**vars(state), "archive": archive})
    content = {"format": FORMAT, "kind": _MARK, "data": data, "seed": seed, "settings": asdict(settings)}
    write_atomic(path, json.dumps({**content, "searches": searches}) + "\n")


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        content = json.loads(path.read_bytes())
        ours, version = content["kind"] == _MARK, content["format"]
        if ours and version == FORMAT:
            return _parse(content)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        ours = False
    if ours:
        raise ValueError(
            f"{path}: has format {version!r}, and this release reads {FORMAT}; upgrade hvcompile"
        )
    raise ValueError(f"{path}: not a training checkpoint, or a damaged one; remove it or name another")


def _parse(content: dict[str, Any]) -> Checkpoint:
    settings = content["settings"]
    features = frozenset(settings["features"])

    def genome(genes: list[str]) -> Genome:
        if not 1 <= len(genes) <= settings["genes"] or not all(is_gene(gene, features) for gene in genes):
            raise ValueError("bad genome")
        return tuple(genes)

    states = []
    for search in content["searches"]:
        version, words, spare = search["random"]
        archive = {int(cost): (float(error), genome(genes)) for cost, error, genes in search["archive"]}
        population = tuple(map(genome, search["population"]))
        state = State((version, tuple(words), spare), int(search["generation"]), population, archive)
        if state.generation >= 0 and len(population) != settings["population"]:
            raise ValueError("bad population")
        states.append(state)
    if len(states) != settings["searches"] or not isinstance(settings["generations"], int):
        raise ValueError("bad settings")
    return Checkpoint(content["data"], int(content["seed"]), settings, states)

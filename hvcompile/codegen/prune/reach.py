"""Reachability by name. It errs towards keeping: any mention of a name counts as a use."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(eq=False)
class Definition:
    """A piece of source. One that defines no name is always kept."""

    names: set[str]
    uses: set[str]
    #: For a method, its class, without which it is not kept.
    owner: "Definition | None" = field(default=None, repr=False)


def reachable(definitions: Iterable[Definition], roots: Iterable[str]) -> set[Definition]:
    used, left, kept = set(roots), set(definitions), set[Definition]()
    while found := {
        each
        for each in left
        if (not each.names or each.names & used) and (not each.owner or each.owner in kept)
    }:
        kept |= found
        left -= found
        used.update(*(each.uses for each in found))
    return kept

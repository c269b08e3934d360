"""A gene is a tree in prefix notation, such as "mul mean_1 log std_2". A genome is a sorted tuple of them.

Plain strings hash fast, key every cache and go into a checkpoint as they are.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from hvcompile.model import OPERATORS, Call, Tree, unparse

Gene = str
Genome = tuple[Gene, ...]

ARITY = {name: operator.arity for name, operator in OPERATORS.items()}
_NUMBER = re.compile(r"-?\d+\.\d+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Child:
    """A genome, and a gene that is to join it."""

    genome: Genome
    newcomer: Gene | None = None
    origin: Gene | None = field(default=None, compare=False)  # the gene that the newcomer was made from


def is_number(token: str) -> bool:
    return not token[0].isalpha()


def is_gene(text: object, features: Collection[str]) -> bool:
    """Whether this is one whole tree over these features."""
    missing = 1
    for token in str(text).split(" "):
        if not missing or not (token in ARITY or token in features or _NUMBER.fullmatch(token)):
            return False
        missing += ARITY.get(token, 0) - 1
    return isinstance(text, str) and not missing


def arguments(gene: Gene) -> tuple[str, list[Gene]]:
    """The root, and the subtrees under it."""
    root, _, rest = gene.partition(" ")
    if ARITY.get(root, 0) < 2:
        return root, [rest] if rest else []
    tokens = rest.split(" ")
    end, missing = 0, 1
    while missing:
        missing += ARITY.get(tokens[end], 0) - 1
        end += 1
    return root, [" ".join(tokens[:end]), " ".join(tokens[end:])]


def to_gene(tree: Tree) -> Gene:
    if isinstance(tree, Call):
        return " ".join([tree.operator, *map(to_gene, tree.args)])
    return tree if isinstance(tree, str) else np.format_float_positional(tree, trim="0")


def to_expr(gene: Gene, renamed: Mapping[str, str] | None = None) -> str:
    """The gene in the language of a model file."""

    def read(tokens: Iterator[str]) -> Tree:
        token = next(tokens)
        if token in ARITY:
            return Call(token, tuple(read(tokens) for _ in range(ARITY[token])))
        return float(token) if is_number(token) else (renamed or {}).get(token, token)

    return unparse(read(iter(gene.split(" "))))

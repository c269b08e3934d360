"""Finds a model by its bundled name or its path."""

import os
from pathlib import Path
from typing import Any

from hvcompile.model.errors import ModelError, quote
from hvcompile.model.limits import MAX_FILE_BYTES
from hvcompile.model.model import Model

BUNDLED = ("default", "paper_k3", "paper_k4", "paper_k5")


def load_model(model: str | os.PathLike[str] | dict[str, Any] | Model) -> Model:
    """A bundled model, the one in a file, or a file's content as a dict.

    A bundled name wins over a file so called, for which write `./default`.
    """
    if isinstance(model, Model):
        return model
    if isinstance(model, dict):
        return Model.from_dict(model)
    if not isinstance(model, str | os.PathLike):
        raise ModelError(f"a model is a bundled name, a path or a Model, not {quote(model)}")
    if model in BUNDLED:
        path, source = Path(__file__).with_name(f"{model}.json"), str(model)
    else:
        path = Path(model)
        ambiguous = path.name in BUNDLED or path.name.startswith("-")
        source = f"./{path.name}" if ambiguous else path.name
    label = os.fspath(model)
    if not label.isprintable() or not label:
        label = ascii(label)
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise ModelError(f"{label}: no such file, and the bundled models are {', '.join(BUNDLED)}") from None
    except OSError as error:
        raise ModelError(f"{label}: {error.strerror}") from None
    try:
        return Model.from_json(content, source)
    except ModelError as error:
        raise ModelError(f"{label}: {error}") from None

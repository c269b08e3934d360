"""What the `model` option means in the package. A generated file has its own `find_backend` instead."""

from typing import Any

from hvcompile.face.engine import Backend
from hvcompile.model import BUNDLED

_bundled: dict[str, Backend] = {}


def find_backend(model: Any) -> Backend:
    """The back end for a bundled name, a path, a model or a kernel."""
    if type(model) is str and model in _bundled:
        return _bundled[model]
    if isinstance(model, Backend):
        return model
    from hvcompile.runtime import load  # The runtime is built on the face, so it cannot be imported above.

    backend = load(model)
    if type(model) is str and model in BUNDLED:
        _bundled[model] = backend
    return backend

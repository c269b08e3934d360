"""Reads the .npz files that hold datasets and checkpoints."""

import io
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.files import AnyPath


def load_arrays(path: AnyPath) -> dict[str, NDArray[Any]]:
    """Every array of the file, by name. Any damage is a ValueError, to which the caller adds the path."""
    with open(path, "rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                # NumPy writes no comments. A damaged length makes one of the entries that follow.
                if any(entry.comment for entry in archive.infolist()):
                    raise ValueError("its list of arrays is broken")
                # Reading each entry whole checks its CRC, which np.load can skip.
                return {
                    name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                    for name in archive.namelist()
                }
        except MemoryError:
            raise
        except Exception as error:  # zipfile, its decompressors and NumPy raise a dozen kinds between them.
            raise ValueError(f"not an .npz file, or cut short or damaged ({error})") from None

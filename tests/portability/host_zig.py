"""A compiler for Python under wine, where Zig's Windows build fails to start: it runs the host's Zig instead.

Usage, from Windows: python host_zig.py HOST_PYTHON ARGUMENT...
"""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def on_host(word):
    root = {"Z:": "", "C:": os.environ["WINEPREFIX"] + "/drive_c"}.get(word[:2])
    return word if root is None else root + word[2:].replace("\\", "/")


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    zig = [sys.argv[1], "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu", *map(on_host, sys.argv[2:])]
    script = (
        f"cd {shlex.quote(on_host(folder))}; {shlex.join(zig)} </dev/null >log 2>&1; echo $? >s; mv s status"
    )
    # Wine starts a host program but gives no handle to wait on, so its status comes back in a file.
    with contextlib.suppress(OSError):
        subprocess.Popen(["Z:\\bin\\sh", "-c", f"env -i HOME=$WINEPREFIX sh -c {shlex.quote(script)}"])
    deadline = time.monotonic() + 600
    while not Path(folder, "status").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    print(Path(folder, "log").read_text(), end="")
    sys.exit(int(Path(folder, "status").read_text()))

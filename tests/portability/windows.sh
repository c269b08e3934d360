#!/usr/bin/env bash
# Runs the runtime's tests on Windows CPython under wine, with Zig as the C compiler.
# Needs wine, micromamba and the `cc` extra. Arguments replace the list of tests.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/build/windows
python=$(command -v "${PYTHON:-python}")
export WINEPREFIX=$home/wine WINEDEBUG=-all
export WINEDLLOVERRIDES=ucrtbase=n,b  # NumPy needs complex functions that wine's own C runtime lacks.

if [ ! -e "$home/ready" ]; then
    # Python 3.12 asks WMI about the platform, which wine 8 cannot answer.
    micromamba create -q -y -p "$home/python" --platform win-64 -c conda-forge python=3.11
    # pip reads markers as this system's, so colorama, which is required on Windows alone, is named.
    "$python" -m pip install -q --no-compile --target "$home/python/Lib/site-packages" \
        --platform win_amd64 --python-version 3.11 --only-binary :all: \
        cffi click colorama hypothesis jinja2 joblib numpy platformdirs pytest sympy tqdm
    wine winecfg -v win10
    touch "$home/ready"
fi

export PYTHONPATH=Z:$PWD HVCOMPILE_CACHE=Z:$home/cache
export CC="\"Z:$home/python/python.exe\" \"Z:$PWD/tests/portability/host_zig.py\" \"$python\""
[ $# -gt 0 ] || set -- tests/runtime/test_{compilers,state}.py tests/compiler/test_rebuilding.py
# Under wine, Python fails to start unless its streams are pipes or devices.
wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider "$@" </dev/null 2>&1 | cat

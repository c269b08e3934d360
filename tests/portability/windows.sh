#!/usr/bin/env bash
# Runs the runtime's tests on Windows CPython under wine, with Zig as the only C compiler.
# Needs wine and micromamba. Arguments replace the list of tests.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/build/windows
export WINEPREFIX=$home/wine WINEDEBUG=-all
export WINEDLLOVERRIDES=ucrtbase=n,b  # NumPy needs complex functions that wine's own C runtime lacks.
export PYTHONPATH=Z:$PWD
unset CC HVCOMPILE_CACHE

if [ ! -e "$home/ready" ]; then
    # Python 3.12 asks WMI about the platform, which wine 8 cannot answer.
    micromamba create -q -y -p "$home/python" --platform win-64 -c conda-forge python=3.11
    # pip reads markers as this system's, so what hvcompile and pytest require on Windows alone is named.
    "${PYTHON:-python}" -m pip install -q --no-compile --target "$home/python/Lib/site-packages" \
        --platform win_amd64 --python-version 3.11 --only-binary :all: \
        cffi click colorama hypothesis jinja2 joblib numpy platformdirs pytest sympy tqdm ziglang
    wine winecfg -v win10
    touch "$home/ready"
fi

[ $# -gt 0 ] || set -- tests/runtime/test_{compilers,inputs,state}.py
wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider "$@" </dev/null 2>&1 | cat  # Under wine, Python fails to start on some other streams.

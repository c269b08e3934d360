#!/usr/bin/env bash
# Cross-compiles the self-test with Zig, and runs it wherever there is an emulator.
# Needs the `cc` extra, qemu-user and node 20 or later. Arguments replace the list of targets.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=${PYTHON:-python}
out=build/portability
[ $# -gt 0 ] || set -- aarch64-linux-musl x86-linux-musl wasm32-wasi aarch64-macos x86_64-macos

for model in default paper_k5; do
    "$python" -m hvcompile build $model -o $out/$model --name hv --target c --self-test --force 2>/dev/null
    for target in "$@"; do
        flags=(-DHV_THREADS -pthread)
        case $target in
            aarch64-linux*) runner=(qemu-aarch64) ;;
            x86-linux*) runner=(qemu-i386) ;;
            wasm32*) runner=(node --no-warnings tests/portability/wasi.mjs) flags=() ;;
            *) runner=(echo "compiled, not run:") ;;
        esac
        "$python" -m ziglang cc -target "$target" -std=c99 -O2 -Wall -Wextra -Werror "${flags[@]}" \
            $out/$model/hv_test.c $out/$model/hv.c -lm -o "$out/$model/$target"
        printf '%-9s %-19s ' $model "$target"
        "${runner[@]}" "$out/$model/$target"
    done
done

#!/usr/bin/env bash
# `make windows`: run walk_through.py on Windows Python, under Wine. It needs wine, micromamba and uv on the PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p "$1"
folder="$(cd "$1" && pwd)"
# Wine 8's own C runtime lacks functions that NumPy calls, so conda-forge's goes first.
export WINEPREFIX="$folder/wine" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
trap 'wineserver --kill || true' EXIT

if [ ! -e "$folder/ready" ]; then
    micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 --channel conda-forge python=3.12
    rm "$folder/python/DLLs/_wmi.pyd"  # it hangs under Wine, and Python does without
    winecfg -v win10
    touch "$folder/ready"
fi
# Later releases of these three load Rust code that Wine 8 cannot run.
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
    --target "$folder/python/Lib/site-packages" --reinstall-package regression-autograder \
    . "typer<0.21" "rpds-py<0.19" "jsonschema<4.24"
rm -rf "$folder/course"
# Through a pipe, as in a redirected command, Python writes in the system's code page.
WINEPATH="$folder/python;$folder/python/Library/bin" \
    wine "$folder/python/python.exe" tests/platforms/walk_through.py "$folder/course" --no-sandbox \
    < /dev/null 2>&1 | cat

#!/usr/bin/env bash
# Runs a command in the environment of environment.yml:  tools/run.sh pytest -k rollback
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
CONDA_PREFIX=$("$checkout/tools/environment.sh" "$checkout/environment.yml")
# The second folder has ar and the linker under their plain names.
PATH=$CONDA_PREFIX/bin:$CONDA_PREFIX/$(uname -m)-conda-linux-gnu/bin:$PATH
# CCACHE_BASEDIR lets checkouts in different folders share compiled objects.
export CONDA_PREFIX CCACHE_BASEDIR=$checkout CCACHE_NOHASHDIR=1
# Without this, ccache passes over every file that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_PCH_EXTSUM=1
exec "$@"

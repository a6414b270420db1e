#!/usr/bin/env bash
# Clang, which has libFuzzer, with the C++ library and the system headers of the environment's GCC.
# Abseil's names for its own functions must be those that GCC gave them.
exec clang++-22 --gcc-install-dir="$(dirname "$(c++ -print-libgcc-file-name)")" \
  --sysroot="$(c++ -print-sysroot)" -isystem "$CONDA_PREFIX/include" -fclang-abi-compat=17 \
  -L"$CONDA_PREFIX/lib" -Wl,-rpath,"$CONDA_PREFIX/lib" -Wno-unused-command-line-argument "$@"

# Everything that building, linting and testing need. `make` installs it; see tools/environment.sh.
name: recolumn
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - cxx-compiler=2.0.0
  # The oldest C library that the packages run on.
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Libraries
  - libarrow=25.0.0
  - libparquet=25.0.0
  - orc=2.3.1
  - libprotobuf=7.35.1
  - libthrift=0.22.0
  - libboost-headers=1.91.0
  - libabseil=20260526.0
  - libutf8proc=2.11.3
  - fmt=12.2.0
  - xxhash=0.8.3
  - zlib=1.3.2
  - aws-sdk-cpp=1.11.833
  - libcurl=8.23.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - simdjson=4.6.11
  - indicators=2.3
  - libadbc-driver-manager=1.10.0
  # The Python package
  - nanobind=2.12.0
  - patchelf=0.19.2
  - pyelftools=0.32
  - wheel=0.48.0
  # Tests, their independent readers, and the benchmark's peers
  - gtest=1.17.0
  - python=3.13.16
  - pytest=9.1.1
  - pyarrow=25.0.0
  - python-duckdb=1.5.1
  - polars=1.44.2
  - pandas=3.0.6
  - boto3=1.43.107
  - matplotlib-base=3.11.2
  # Lint
  - clang-22=22.1.0
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - actionlint=1.7.12
  - ruff=0.16.9
  - mypy=1.20.0
  - pip=26.2.1
  - pip:
      # Apache's own builds of the drivers, which carry their client libraries.
      # From 1.9 to 1.13 this one is built without optimisation, and reads half as fast.
      - adbc-driver-postgresql==1.8.0
      - adbc-driver-sqlite==1.13.0
      - connectorx==0.4.6
      - psycopg[binary]==3.3.11
      - tpchgen-cli==3.0.0

# The wheel's own libraries come along, so that the package pins no version of Arrow.
package:
  name: recolumn
  version: ${{ env.get("RECOLUMN_VERSION") }}

build:
  script:
    content: python -m pip install --no-deps --no-index "$WHEEL"
    env:
      WHEEL: ${{ env.get("RECOLUMN_WHEEL") }}
  python:
    version_independent: true
    entry_points:
      - recolumn = recolumn.__main__:main
  dynamic_linking:
    binary_relocation: false

requirements:
  host:
    - python 3.12.*
    - pip
  run:
    - python >=3.12
    - if: linux
      then: __glibc >=2.28
  ignore_run_exports:
    from_package:
      - python

about:
  summary: Change Parquet, ORC and text tables exactly, reversibly and near the speed of a copy
  license: Apache-2.0

name: recolumn-python-3.12
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12

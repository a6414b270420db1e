name: recolumn-python-3.10
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10

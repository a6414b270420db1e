name: recolumn-python-3.11
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11

name: recolumn-delocate
channels:
  - conda-forge
  - nodefaults
dependencies:
  - delocate=0.13

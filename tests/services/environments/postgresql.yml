name: recolumn-postgresql
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18.6

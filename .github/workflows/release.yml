name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make package
      - name: Use the wheel without the environment that built it
        run: |
          python -m pip install pyarrow dist/*-abi3-*.whl
          mv ~/.cache/recolumn ~/.cache/moved
          cd "$RUNNER_TEMP"
          python "$GITHUB_WORKSPACE/tests/e2e/installed_job.py"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    needs: package
    if: ${{ !cancelled() && startsWith(github.ref, 'refs/tags/') }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Attach what was built to a draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # conda packages have the same name on every platform.
          for runner in *; do
            (cd "$runner" && tar -cf "conda-$runner.tar" ./*.conda)
          done
          gh release create "$GITHUB_REF_NAME" --draft --notes "See CHANGELOG.md." ./*/*.whl ./*/*.tar

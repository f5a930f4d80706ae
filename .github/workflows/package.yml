name: Package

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
        # The oldest Ubuntu on offer, since the package needs a C library at least as new as the build's.
        system: [ubuntu-22.04, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: scripts/package
      - if: runner.os == 'Linux'
        run: sudo scripts/check-package dist/*.deb
      - if: runner.os != 'Linux'
        run: |
          printf 'a,b,c,kind\n1.5,2.1,7,x\n2.5,3.9,3,x\n3.1,6.2,8,y\n4.7,8.1,2,y\n5.2,9.7,5,y\n' >table.csv
          dist/eigenlens/eigenlens pca table.csv --save-project table.eigenlens
          dist/eigenlens/eigenlens screenshot table.eigenlens --out shots
          dist/eigenlens/eigenlens run table.eigenlens --out results
      - uses: actions/upload-artifact@v4
        with:
          name: eigenlens-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.dmg

  windows:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package-windows
      - run: scripts/package-windows check
      - uses: actions/upload-artifact@v4
        with:
          name: eigenlens-Windows
          path: |
            dist/windows/*.exe
            dist/windows/*.zip

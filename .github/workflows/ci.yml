name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11"]
        include:
          # Later Pythons get a later numpy and scipy.
          - { os: ubuntu-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Tests, lint and types
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: .ci/run
      - name: Tests
        if: runner.os != 'Linux' || matrix.python != '3.11'
        run: python installer/start.py test

  installers:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - name: The tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import regdesk; print(regdesk.__version__)')"
      - run: python -m installer.build windows linux
      - uses: actions/upload-artifact@v4
        with:
          name: installers
          path: dist/
          compression-level: 0
          if-no-files-found: error

  mac-app:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: macos-15
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build, seal and self-test the app, and pack its disk image
        run: python -m installer.build macos
      - uses: actions/upload-artifact@v4
        with:
          name: mac-app
          path: dist/*.dmg
          compression-level: 0
          if-no-files-found: error

  real-windows:
    needs: installers
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: installers
      - name: Install silently, run the self-test, uninstall
        shell: pwsh
        run: |
          $msi = (Get-Item *.msi).FullName
          $status = (Start-Process msiexec "/i `"$msi`" /qn" -Wait -PassThru).ExitCode
          if ($status) { exit $status }
          & "$env:ProgramFiles\RegDesk\regdesk.com" self-test
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          exit (Start-Process msiexec "/x `"$msi`" /qn" -Wait -PassThru).ExitCode

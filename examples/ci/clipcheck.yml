# A GitHub Actions workflow that runs `clipcheck check`. Copy it to .github/workflows/.
# Build the package with `make deb` on Debian 12, publish it (as a release asset, for example), and set the
# repository variables CLIPCHECK_DEB_URL and CLIPCHECK_DEB_SHA256. The job then needs neither GCC nor CMake.
name: collision
on: [push, pull_request]

permissions:
  contents: read

jobs:
  clipcheck:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install clipcheck
        env:
          DEB_URL: ${{ vars.CLIPCHECK_DEB_URL }}
          DEB_SHA256: ${{ vars.CLIPCHECK_DEB_SHA256 }}
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git
          curl --fail --location --output /tmp/clipcheck.deb "$DEB_URL"
          echo "$DEB_SHA256  /tmp/clipcheck.deb" | sha256sum --check
          apt-get install -y /tmp/clipcheck.deb
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check; only findings that known.txt does not list fail
        run: clipcheck check --out clipcheck-out
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('clipcheck-out/summary.md') != '' }}
        run: cat clipcheck-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: clipcheck-report
          path: clipcheck-out

# A GitHub Actions workflow that fuzzes each pull request with ClusterFuzzLite.
# Copy it to .github/workflows/, and the directory clusterfuzzlite/ to .clusterfuzzlite/.
name: collision fuzzing
on: pull_request

permissions: read-all

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      # Without a checkout the actions cannot read base_os_version from project.yaml.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address # includes UBSan
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: code-change
          fuzz-seconds: 300
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}

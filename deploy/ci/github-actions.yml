# `tidepool init --ci github` copies this to .github/workflows/frames.yml. scenes/suite.json names the
# shaders, the tiers file and the goldens, so the action needs no more.
name: Frames

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container:
      # Your build of deploy/Containerfile, by digest, which pins Mesa. It is written here since a pull
      # request from a fork sees no repository variable.
      image: YOUR-TIDEPOOL-IMAGE
      options: --user root # to write to the runner's workspace
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tidepool
        with:
          compare: goldens # or changed, or base

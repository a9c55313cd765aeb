# Copy to .github/workflows/frames.yml, and set the repository variable TIDEPOOL_IMAGE to your build
# of deploy/Containerfile, by digest. That pins Mesa. scenes/suite.json names the shaders, the tiers
# file and the goldens, so a bare `check` is the whole gate.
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
      image: ${{ vars.TIDEPOOL_IMAGE }}
      options: --user root # to write to the runner's workspace
    steps:
      - uses: actions/checkout@v4
      - name: Compare the scenes with their goldens
        run: tidepool check --out tidepool-results
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat tidepool-results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report, and the frames to approve
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: tidepool-results
          path: tidepool-results

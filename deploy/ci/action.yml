# A composite action for GitHub. `tidepool init --ci github` copies it to .github/actions/tidepool.
# It needs a checkout, and tidepool on the path. It uses no secret and no variable, and only reads the
# repository, so it works for a pull request from a fork too.
name: tidepool
description: Checks a project's frames, and publishes the summary and the report.

inputs:
  compare:
    description: >-
      `goldens` checks every frame against its golden. In a pull request, `changed` checks only those
      that it can reach, and `base` compares them with a render of its base, with no goldens.
    default: goldens
  base:
    description: The commit to compare with.
    default: ${{ github.event.pull_request.base.sha }}
  arguments:
    description: More for `tidepool check`, such as `--frames shots`. They are split at spaces.
    default: ""
  artifact:
    description: The artifact's name.
    default: tidepool-results
  artifact-url:
    description: Where a later step will publish tidepool-results, for pictures in the summary.
    default: ""

runs:
  using: composite
  steps:
    - name: Fetch the large files and the base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        # In a container, the workspace belongs to another user.
        git config --global --add safe.directory "$PWD"
        if git grep --quiet filter=lfs -- ':(glob)**/.gitattributes'; then
          git lfs install --local
          git lfs pull
        fi
        if [ -n "$BASE" ] && ! git cat-file -e "$BASE^{commit}" 2> /dev/null; then
          git fetch --depth=1 origin "$BASE"
        fi

    - name: Check the frames
      shell: bash
      env:
        COMPARE: ${{ inputs.compare }}
        BASE: ${{ inputs.base }}
        ARGUMENTS: ${{ inputs.arguments }}
        URL: ${{ inputs.artifact-url }}
      run: |
        read -ra words <<< "$ARGUMENTS"
        mkdir -p tidepool-results
        case $COMPARE in
          goldens) ;;
          changed) words+=(${BASE:+--changed-since "$BASE"}) ;;
          base) words+=(--base "${BASE:-HEAD}") ;;
          *) echo "compare must be goldens, changed or base" | tee tidepool-results/log.txt; exit 2 ;;
        esac
        tidepool check "${words[@]}" ${URL:+--artifact-url "$URL"} 2>&1 | tee tidepool-results/log.txt

    - name: Show the goldens that were approved
      if: ${{ !cancelled() && inputs.base != '' && inputs.compare != 'base' }}
      continue-on-error: true
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        URL: ${{ inputs.artifact-url }}
      run: tidepool review --base "$BASE" --out tidepool-results/review ${URL:+--artifact-url "$URL/review"}

    - name: Show the summary
      if: ${{ !cancelled() }}
      shell: bash
      run: |
        exec >> "$GITHUB_STEP_SUMMARY"
        if [ -f tidepool-results/summary.md ]; then
          cat tidepool-results/summary.md
        else
          printf '## tidepool check could not start\n\n'
          tail -n 20 tidepool-results/log.txt | sed 's/^/    /' || true
        fi
        if [ -f tidepool-results/review/summary.md ]; then
          echo
          cat tidepool-results/review/summary.md
        fi

    - name: Keep the report, and the frames to approve
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: tidepool-results

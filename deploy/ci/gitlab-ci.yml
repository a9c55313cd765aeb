# `tidepool init --ci gitlab` copies this to .gitlab/tidepool.yml, to include in .gitlab-ci.yml. It
# splits the suite over three jobs. scenes/suite.json names the shaders, the tiers file and the
# goldens, so `check` needs no more. The runner fetches the branch's Git LFS files itself.
.tidepool:
  stage: test
  # Your build of deploy/Containerfile, by digest, which pins Mesa. It is written here since a fork's
  # pipeline has none of this project's variables.
  image: YOUR-TIDEPOOL-IMAGE
  variables:
    # `goldens` checks every frame against its golden. In a merge request, `changed` checks only those
    # that it can reach, and `base` compares them with a render of its base, with no goldens.
    TIDEPOOL_COMPARE: goldens
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - git config --global --add safe.directory "$PWD"
    - base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}
    - |
      if [ -n "$base" ] && ! git cat-file -e "$base^{commit}" 2> /dev/null; then
        git fetch --depth=1 origin "$base"
      fi

frames:shard:
  extends: .tidepool
  parallel: 3
  script:
    - |
      case $TIDEPOOL_COMPARE in
        goldens) against= ;;
        changed) against=${base:+--changed-since=$base} ;;
        base) against=--base=${base:-HEAD} ;;
        *) echo "TIDEPOOL_COMPARE must be goldens, changed or base"; exit 4 ;;
      esac
    - tidepool check $against --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
  allow_failure:
    exit_codes: [1, 2, 3] # the next job reports them, and would be skipped after a failure
  artifacts:
    when: always
    expire_in: 1 day
    paths: [shards]

frames:
  extends: .tidepool
  needs: ["frames:shard"]
  script:
    - url=$CI_JOB_URL/artifacts/raw/tidepool-results
    - |
      if [ -n "$base" ] && [ "$TIDEPOOL_COMPARE" != base ]; then
        tidepool review --base "$base" --out tidepool-results/review --artifact-url "$url/review" || true
      fi
    - tidepool merge shards/* --out tidepool-results --artifact-url "$url"
  artifacts:
    when: always
    expose_as: Frames
    paths: [tidepool-results/]
    reports:
      junit: tidepool-results/junit.xml

# Include this in .gitlab-ci.yml, and set the CI/CD variable TIDEPOOL_IMAGE to your build of
# deploy/Containerfile, by digest. That pins Mesa. It splits the suite over three jobs.
# scenes/suite.json names the shaders, the tiers file and the goldens, so `check` needs no more.
frames:shard:
  stage: test
  image: $TIDEPOOL_IMAGE
  parallel: 3
  script:
    - tidepool check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
  allow_failure:
    exit_codes: 1 # a difference, which the next job reports
  artifacts:
    when: always
    expire_in: 1 day
    paths: [shards]

frames:
  stage: test
  image: $TIDEPOOL_IMAGE
  needs: ["frames:shard"]
  script:
    - tidepool merge shards/* --out tidepool-results
  artifacts:
    when: always
    expose_as: Frames
    paths: [tidepool-results/]
    reports:
      junit: tidepool-results/junit.xml

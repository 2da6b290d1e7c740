# Fails a merge request that makes a function 2 points heavier, or the whole 10% heavier.
#
# It needs two things of you: ./benchmark.sh, which builds your program and prints one profile of
# it, and a CI/CD variable REKINDLE_REPOSITORY with the Git URL of rekindle's source. If the variable
# REPORT_TOKEN has an access token with the "api" scope, the report is also posted as a comment.
profile:
  image: buildpack-deps:stable
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - |
      scratch=$(mktemp -d)
      git clone --quiet --depth 1 "${REKINDLE_REPOSITORY:?}" "$scratch/rekindle"
      "$scratch/rekindle/examples/quickstart.sh"
      export PATH="$scratch/rekindle/build:$PATH"
    # A merged results pipeline builds on the target's commit, and any other on the branch's start.
    # The sides are recorded in turns, so that a busy spell falls on both.
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      git worktree add --quiet --detach "$scratch/base" "$base"
      mkdir before after
      for run in 1 2 3 4 5; do
        (cd "$scratch/base" && ./benchmark.sh) >"before/$run" || exit
        ./benchmark.sh >"after/$run" || exit
      done
    - |
      rekindle diff before after -o report.md -o diff.html --fail-on-regression 2 --fail-on-total 10
  after_script:
    - |
      if [ -f report.md ]; then cat report.md; fi
      if [ -f report.md ] && [ -n "${REPORT_TOKEN:-}" ]; then
        curl --fail --silent --show-error --header "PRIVATE-TOKEN: $REPORT_TOKEN" \
          --data-urlencode body@report.md \
          "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
  artifacts:
    when: always
    expose_as: flame graph
    paths:
      - diff.html
      - report.md

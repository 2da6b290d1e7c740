# Draws each merge request's profile, and fails it if a function has grown by 2 points.
# It assumes that rekindle is installed in the image, and that ./benchmark.sh writes a profile.
profile:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - ./benchmark.sh > after.profile
    - git worktree add --force ../base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - (cd ../base && ./benchmark.sh) > before.profile
    - rekindle after.profile -o profile.html
    - rekindle diff before.profile after.profile -o diff.svg --fail-on-regression 2
  after_script:
    - git worktree remove --force ../base
  artifacts:
    when: always
    expose_as: flame graphs
    paths:
      - profile.html
      - diff.svg

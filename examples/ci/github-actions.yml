# Draws each pull request's profile, and fails it if a function has grown by 2 points.
# It assumes that rekindle is installed on the runner, and that ./benchmark.sh writes a profile.
name: profile
on: pull_request
permissions:
  contents: read
jobs:
  profile:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: ./benchmark.sh > after.profile
      - run: git worktree add ../base "$BASE"
      - run: (cd ../base && ./benchmark.sh) > before.profile
      - run: rekindle after.profile -o profile.html
      - run: rekindle diff before.profile after.profile -o diff.svg --format markdown --fail-on-regression 2 >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: flame-graphs
          path: |
            profile.html
            diff.svg

# Fails a pull request that makes a function 2 points heavier, or the whole 10% heavier.
#
# It needs two things of you: ./benchmark.sh, which builds your program and prints one profile of
# it, and a repository variable REKINDLE_REPOSITORY with the Git URL of rekindle's source.
name: profile
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  profile:
    runs-on: ubuntu-latest
    env:
      REKINDLE_REPOSITORY: ${{ vars.REKINDLE_REPOSITORY }}
      PULL_REQUEST: ${{ github.event.pull_request.number }}
    steps:
      # This checks out the pull request merged into its target. The merge's first parent is the
      # target as it is now, so the two differ by this pull request alone.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - name: Install rekindle
        run: |
          git clone --quiet --depth 1 "${REKINDLE_REPOSITORY:?}" "$RUNNER_TEMP/rekindle"
          "$RUNNER_TEMP/rekindle/examples/quickstart.sh"
          echo "$RUNNER_TEMP/rekindle/build" >>"$GITHUB_PATH"
      - name: Record both sides in turns, so that a busy spell falls on both
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^1
          mkdir before after
          for run in 1 2 3 4 5; do
            (cd "$RUNNER_TEMP/base" && ./benchmark.sh) >"before/$run"
            ./benchmark.sh >"after/$run"
          done
      - name: Compare
        run: |
          rekindle diff before after -o report.md -o diff.html --fail-on-regression 2 --fail-on-total 10
      - name: Post the report
        if: ${{ !cancelled() && hashFiles('report.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cat report.md >>"$GITHUB_STEP_SUMMARY"
          gh pr comment "$PULL_REQUEST" --body-file report.md ||
            echo "No comment was posted, as is usual for a fork. The job's summary has the report."
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: flame-graph
          path: diff.html

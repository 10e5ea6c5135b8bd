# .github/workflows/diff.yml
name: Diff
on:
  pull_request:
  # Pull requests can read the cache that main leaves.
  push:
    branches: [main]
permissions:
  contents: read
  pull-requests: write

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      # For a pull request this is its merge commit, whose first parent is the base branch as it is now.
      # So HEAD~1 shows only the request's own changes, however far its branch is behind.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/cache@v6
        with:
          path: ~/.cache/pupc
          key: pupc-${{ github.sha }}
          restore-keys: pupc-
      - run: npm ci
      # The first install puts the old side's modules in the cache, so that the diff needs no network.
      # It may fail where the change repairs the Puppetfile. The diff then says what it lacks.
      - name: Install
        run: |
          git worktree add --detach "$RUNNER_TEMP/old" HEAD~1
          npx --no pupc install "$RUNNER_TEMP/old" || true
          npx --no pupc install

      # Exit 2 means changes, and passes. A failing node still gets its report.
      - name: Compare
        run: |
          status=0
          npx --no pupc diff --from HEAD~1 --format json -o "$RUNNER_TEMP/diff.json" || status=$?
          if [ -f "$RUNNER_TEMP/diff.json" ]; then
            npx --no pupc diff --merge "$RUNNER_TEMP/diff.json" --format html -o "$RUNNER_TEMP/diff.html" || true
            npx --no pupc diff --merge "$RUNNER_TEMP/diff.json" --format markdown -o "$RUNNER_TEMP/diff.md" || true
          else
            printf '<!-- pupc diff -->\npupc diff failed: see the log.\n' > "$RUNNER_TEMP/diff.md"
          fi
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          [ "$status" -eq 0 ] || [ "$status" -eq 2 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: diff
          path: ${{ runner.temp }}/diff.html

      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          own='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- pupc diff -->"))) | .id'
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$own" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --method PATCH "$ISSUES/comments/$id" --field "body=@$RUNNER_TEMP/diff.md" --silent
          else
            gh api "$ISSUES/$NUMBER/comments" --field "body=@$RUNNER_TEMP/diff.md" --silent
          fi

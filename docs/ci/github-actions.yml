# .github/workflows/puppet.yml
name: Puppet
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  # The main branch settles the whole fleet, and keeps its catalogs.
  fleet:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci && npx --no pupc install
      - run: npx --no pupc compile --all --out .catalogs
      - uses: actions/cache/save@v6
        with:
          path: .catalogs
          key: catalogs-${{ github.sha }}

  # A pull request compiles a quarter of the nodes in each job, and takes the others' resources from main.
  shards:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci && npx --no pupc install
      - uses: actions/cache/restore@v6
        with:
          path: .catalogs
          key: catalogs-${{ github.event.pull_request.base.sha }}
          restore-keys: catalogs-
      - run: mkdir -p .catalogs
      - run: npx --no pupc compile --all --shard "$SHARD/4" --catalogs .catalogs --out out
        env:
          SHARD: ${{ matrix.shard }}

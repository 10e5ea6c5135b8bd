# .gitlab-ci.yml
default:
  image: node:24
  before_script:
    - npm ci && npx --no pupc install

# The default branch settles the whole fleet, and keeps its catalogs.
fleet:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npx --no pupc compile --all --out .catalogs
  cache:
    key: catalogs
    paths: [.catalogs]
    policy: push

# A merge request compiles a quarter of the nodes in each job, and takes the others' resources from that branch.
shards:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  parallel: 4
  script:
    - mkdir -p .catalogs
    - npx --no pupc compile --all --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --catalogs .catalogs --out out
  cache:
    key: catalogs
    paths: [.catalogs]
    policy: pull

# What the merge request changes on each node, counted from where it left its target branch.
diff:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
    PUPC_CACHE_DIR: $CI_PROJECT_DIR/.pupc-cache
  script:
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/target"
    # This puts the old side's modules in the cache, so that the diff needs no network.
    - old=$(mktemp -d)
    - git worktree add --detach "$old" "$(git merge-base origin/target HEAD)"
    - npx --no pupc install "$old" || true
    # Exit 2 means changes, and passes.
    - rm -f diff.html
    - npx --no pupc diff --from origin/target... --format html --out diff.html || [ $? -eq 2 ]
  cache:
    key: pupc
    paths: [.pupc-cache]
  artifacts:
    when: always
    expose_as: diff
    paths: [diff.html]

# .gitlab-ci.yml
default:
  image: node:20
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

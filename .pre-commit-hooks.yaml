- id: pupc-check
  name: pupc check
  description: Finds mistakes in Puppet manifests, templates, plugins and Hiera data.
  entry: pupc check
  language: node
  files: \.(pp|epp|erb|rb|e?ya?ml|json)$
  pass_filenames: false
- id: pupc-test
  name: pupc test
  description: Runs rspec-puppet specs and onceover's matrix.
  entry: pupc test
  language: node
  pass_filenames: false
  stages: [pre-push]

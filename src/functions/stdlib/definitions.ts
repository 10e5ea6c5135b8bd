// stdlib's classes and resource types.
import type { ResourceSchema } from '../../resources/schema.js';

const LATER_STAGES = ['setup_infra', 'deploy_infra', 'setup_app', 'deploy_app', 'deploy'];

export const CLASS_SOURCES: ReadonlyMap<string, string> = new Map([
  ['stdlib', 'class stdlib { include(stdlib::manage) include(stdlib::stages) }'],
  [
    'stdlib::manage',
    `class stdlib::manage (Hash[String, Hash] $create_resources = {}) {
      $create_resources.each |$type, $titles| { $titles.each |$entry| { create_resources($type, Hash([$entry])) } }
    }`,
  ],
  [
    'stdlib::stages',
    `class stdlib::stages {
      stage { setup: before => Stage[main] }
      stage { runtime: require => Stage[main] } ${LATER_STAGES.map((name) => `-> stage { ${name}: }`).join(' ')}
    }`,
  ],
]);

function schema(name: string, attributes: readonly string[]): [string, ResourceSchema] {
  return [
    name,
    {
      name,
      attributes: new Set(['name', ...attributes]),
      keyAttributes: ['name'],
      titlePatterns: undefined,
      isomorphic: true,
    },
  ];
}

export const SCHEMAS: ReadonlyMap<string, ResourceSchema> = new Map([
  schema('anchor', []),
  schema('file_line', [
    'ensure',
    'line',
    'path',
    'match',
    'match_for_absence',
    'multiple',
    'after',
    'replace',
    'replace_all_matches_not_matching_line',
    'encoding',
    'append_on_no_match',
    'provider',
  ]),
]);

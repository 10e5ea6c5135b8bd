export { parseHocon } from './hocon/parse.js';
export { CustomJson, generateJson, type JsonGenerateOptions, quoteJson } from './json/generate.js';
export { parseJson } from './json/parse.js';
export { generateToml } from './toml/generate.js';
export type { YamlParseOptions } from './yaml/builder.js';
export { generateYaml, yamlOptionsFrom } from './yaml/generate.js';
export { parseOwnYaml } from './yaml/own-file.js';
export { asPsychString, parseYaml, parseYamlStream, parseYamlString, yamlKeySpans } from './yaml/parse.js';
export { TaggedYaml, YamlTime } from './yaml/values.js';

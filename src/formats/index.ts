export { CustomJson, generateJson, type JsonGenerateOptions, quoteJson } from './json/generate.js';
export { type JsonParseOptions, parseJson } from './json/parse.js';
export { generateToml } from './toml/generate.js';

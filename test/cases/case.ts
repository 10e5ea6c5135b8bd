// A case's request, and the short form of a reply in which cases state what they expect.
import { Source } from '../../src/base/source.js';
import { generateJson, parseJson } from '../../src/formats/index.js';
import { fromPlain } from '../../src/values/plain.js';

const ALWAYS_THERE = new Set(['Stage[main]', 'Class[Settings]', 'Class[main]']);

export function filesOf({ files = {} }, folder) {
  return Object.entries(files).map(([path, text]) => [`${folder}/${path}`, String(text).replaceAll('@CASE@', folder)]);
}

export function requestOf({ code, facts, request }, folder) {
  return generateJson(
    fromPlain({ environment: folder, ...(code && { code }), facts: facts ?? {}, ...request }),
  ).replaceAll('@CASE@', folder);
}

/** An error's own words, without the phase, place and node that Puppet puts around them. */
function phraseOf(message) {
  return message
    .replace(/ on node [^:]+$/, '')
    .replace(/ ?\((?:file|line): [^)]*\)/g, '')
    .replace(/Could not parse for environment \w+: |Evaluation Error: |Error while evaluating an? [^,]*, /g, '')
    .replace(/\s+/g, ' ')
    .replace(/[.\s]+$/, '');
}

function describeResource(resource, full) {
  const parameters = [...(resource.get('parameters') ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
  const parts = [`${resource.get('type')}[${resource.get('title')}]`];
  for (const [name, value] of parameters) parts.push(`${name}=${generateJson(value)}`);
  if (resource.has('sensitive_parameters')) parts.push(`sensitive:${resource.get('sensitive_parameters')}`);
  if (full) parts.push(`tags:${resource.get('tags').sort()}`, `line:${resource.get('line') ?? 'none'}`);
  return parts.join(' ');
}

export function summarize(replyText, { full }, folder) {
  const reply = parseJson(new Source('', replyText.replaceAll(folder, '@CASE@')));
  const error = reply.get('error');
  if (error) return { error: phraseOf(error.get('message')), ...(error.get('line') && { line: error.get('line') }) };
  const catalog = reply.get('catalog');
  const lists = {
    notices: reply.get('logs').flatMap((log) => (log.get('level') === 'notice' ? [log.get('message')] : [])),
    resources: catalog
      .get('resources')
      .filter((resource) => !ALWAYS_THERE.has(`${resource.get('type')}[${resource.get('title')}]`))
      .map((resource) => describeResource(resource, full)),
    exported: reply.get('exported').map((resource) => describeResource(resource, full)),
    edges: full
      ? catalog
          .get('edges')
          .map((edge) => `${edge.get('source')} > ${edge.get('target')}`)
          .sort()
      : [],
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}

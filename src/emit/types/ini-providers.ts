// Recognises a provider that takes all but a fixed path from inifile's or openstacklib's.
// Providers are never run, so one is accepted only where each of its methods is known.
import * as N from '@ruby/prism/src/nodes.js';
import { INI_IDIOMS, INI_PROVIDERS, type IniProvider } from '../../catalog/known-modules.js';
import {
  argumentsOf,
  blockOf,
  everyNode,
  isCallTo,
  isSameCode,
  literalText,
  statementsIn,
  statementsOf,
} from '../../ruby/reading.js';

export interface IniType extends IniProvider {
  readonly path: string;
  readonly separator: string;
  readonly capitalizesBooleans: boolean;
  readonly absentValue: string | undefined;
}

export function recogniseIniType(providerCode: string, typeCode: string): IniType | undefined {
  const [provide, ...others] = statementsOf(providerCode);
  if (!isCallTo('provide', provide) || others.length > 0) return undefined;
  const parent = parentOf(provide);
  if (!parent) return undefined;

  const methods = blockOf(provide);
  const [section, setting, filePath] = [INI_IDIOMS.section, INI_IDIOMS.setting, INI_IDIOMS.filePath].map((idiom) =>
    findIdiom(methods, idiom),
  );
  const [path, separator] = ['self.file_path', 'separator'].map((name) => findFixedText(methods, name));
  const known = [section, setting, filePath, path, separator].filter(Boolean);
  if (path === undefined || known.length < methods.length || !(parent.splitsName || (section && setting)))
    return undefined;

  const definition = everyNode(statementsOf(typeCode));
  return {
    ...parent,
    path,
    separator: separator ?? defaultOf(definition, 'key_val_separator') ?? '=',
    capitalizesBooleans: findIdiom(definition, INI_IDIOMS.capitalizing) !== undefined,
    absentValue: defaultOf(definition, 'ensure_absent_val'),
  };
}

/** Reads `provide(:name, parent: Puppet::Type.type(:a).provider(:b))`. */
function parentOf(provide: N.CallNode): IniProvider | undefined {
  const [, options] = argumentsOf(provide);
  const [option, ...others] = options instanceof N.KeywordHashNode ? options.elements : [];
  if (!(option instanceof N.AssocNode) || others.length > 0 || literalText(option.key) !== 'parent') return undefined;
  const { value } = option;
  if (!isCallTo('provider', value) || !isCallTo('type', value.receiver)) return undefined;
  return INI_PROVIDERS.get([value.receiver, value].map((call) => literalText(argumentsOf(call)[0])).join('/'));
}

function findIdiom(nodes: readonly N.Node[], idiom: string): N.Node | undefined {
  const [wanted] = statementsOf(idiom);
  return nodes.find((node) => isSameCode(node, wanted));
}

/** The result of a method that is nothing but a string. */
function findFixedText(methods: readonly N.Node[], name: string): string | undefined {
  for (const method of methods) {
    if (!(method instanceof N.DefNode) || method.parameters || !method.body) continue;
    const body = statementsIn(method.body);
    const written = method.receiver instanceof N.SelfNode ? `self.${method.name}` : method.name;
    if (written === name && body.length === 1) return literalText(body[0]);
  }
  return undefined;
}

function defaultOf(definition: readonly N.Node[], parameter: string): string | undefined {
  const declaration = definition
    .filter((node) => isCallTo('newparam', node))
    .find((call) => literalText(argumentsOf(call)[0]) === parameter);
  const call = declaration && blockOf(declaration).find((node) => isCallTo('defaultto', node));
  const [value] = call ? argumentsOf(call) : [];
  return value instanceof N.StringNode ? literalText(value) : undefined;
}

import { asPupcError } from '../../base/errors.js';
import type { FileParser } from '../../base/parse-cache.js';
import type { Source } from '../../base/source.js';
import { parseYamlString } from '../../formats/index.js';
import { DATA_PARSERS } from '../../hiera/index.js';
import { parseTemplate } from '../../ruby/index.js';
import { parseEpp, parseManifest, recoverEpp, recoverManifest } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';
import { readData } from './data.js';
import { readErb } from './erb.js';
import { readManifest } from './manifest.js';
import { readExternalFacts, readRuby } from './ruby.js';
import { type ProjectFile, Summary } from './summary.js';

/** Runs a parser on the file, perhaps through a cache. */
export type Parse = <T>(parser: FileParser<T>) => T;

/** Another backend may allow classes, such as Regexp, that Hiera's own refuses. */
const anyYaml = (source: Source): Value => parseYamlString(source, { permitted: 'all' });

/** Whatever is wrong with the file becomes the summary's `failure`. */
export function summarize(file: ProjectFile, source: Source, parse: Parse): Summary {
  const summary = new Summary(file, source);
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch (thrown) {
      summary.failure ??= asPupcError(thrown);
      return undefined;
    }
  };
  attempt(() => {
    switch (file.language) {
      case 'puppet':
        summary.tree = attempt(() => parse(parseManifest)) ?? recoverManifest(source).root;
        return readManifest(summary, summary.tree);
      case 'epp':
        summary.tree = attempt(() => parse(parseEpp)) ?? recoverEpp(source).root;
        return readManifest(summary, summary.tree);
      case 'erb': {
        const parses = readErb(summary, source.text, (start, end) => ({ source, start, end }));
        // The compile's own parser has the last word, and the error's wording.
        if (!parses || /^[\ufeff\udc80-\udcff]/u.test(source.text)) parse(parseTemplate);
        return;
      }
      case 'data':
        summary.data = attempt(() =>
          parse(file.holdsKeys || file.format !== 'yaml' ? DATA_PARSERS[file.format ?? 'yaml'] : anyYaml),
        );
        return readData(summary);
      case 'hiera':
        return readData(summary);
      case 'ruby':
        return readRuby(summary);
      case 'facts':
        return readExternalFacts(summary);
    }
  });
  return summary;
}

import { isRescuable, PupcError } from '../../base/errors.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { returning } from '../../calls/dispatch.js';
import { asString } from '../../values/ruby-errors.js';
import { concatenate, type Text, unboxed } from '../../values/strings.js';
import type { Hash, Value } from '../../values/value.js';
import { pathOf } from './files.js';

/** Puppet reports a failure in ERB at the call. The line of the template stays as a note. */
function reworded(thrown: unknown, reword: (error: PupcError) => string): unknown {
  if (!isRescuable(thrown)) return thrown;
  const notes = thrown.span ? [{ message: 'The template failed here', span: thrown.span }] : [];
  return new PupcError(reword(thrown), { hint: thrown.hint, notes: [...notes, ...thrown.notes] });
}

function renderFile(name: Value, context: CallContext): Text {
  const { files } = context.compile.host;
  const path = pathOf(name, 'templates', context.compile);
  if (path === undefined) throw new PupcError(`Could not find template '${name}'`);
  files.assertReadable(path);
  try {
    if (files.kind(path) !== 'file') {
      throw new PupcError(
        `${files.kind(path) ? 'Is a directory' : 'No such file or directory'} @ rb_sysopen - ${path}`,
      );
    }
    return context.renderErbFile(path);
  } catch (thrown) {
    throw reworded(thrown, ({ location: { file = path, line = 1 }, message }) => {
      return `Failed to parse template ${name}:\n  Filepath: ${file}\n  Line: ${line}\n  Detail: ${message}\n`;
    });
  }
}

function renderText(text: Value, context: CallContext): Text {
  try {
    return context.renderErbText(asString(text));
  } catch (thrown) {
    // An error that Puppet would not raise keeps its words, and also points at the manifest.
    if (
      thrown instanceof PupcError &&
      thrown.isFatal &&
      thrown.span?.source.path === '' &&
      thrown.span.source.text === asString(text)
    ) {
      thrown.notes.unshift({ message: 'The template failed here', span: thrown.span });
      thrown.span = undefined;
    }
    throw reworded(thrown, ({ message }) => `Failed to parse inline template: ${message}`);
  }
}

const RENDERED = 'Variant[String, Sensitive[String]]';
const PARAMETERS = 'Hash[Pattern[/^\\w+$/], Any] $parameters?';

export const TEMPLATE_FUNCTIONS: Builtin[] = [
  returning(
    RENDERED,
    builtin(
      'epp',
      'Renders an EPP template from a file.',
      overload<[Text, Hash?]>(`String $path, ${PARAMETERS}`, ([name, given], context) =>
        context.renderEppFile(unboxed(name), given),
      ),
    ),
  ),
  returning(
    RENDERED,
    builtin(
      'inline_epp',
      'Renders an EPP template from a string.',
      overload<[Text, Hash?]>(`String $template, ${PARAMETERS}`, ([text, given], context) =>
        context.renderEppText(unboxed(text), given),
      ),
    ),
  ),
  legacyBuiltin('template', 'Renders ERB templates from files, and joins the results.', -2, (names, context) =>
    concatenate(names.map((name) => renderFile(unboxed(name), context))),
  ),
  legacyBuiltin('inline_template', 'Renders ERB templates from strings, and joins the results.', -2, (texts, context) =>
    concatenate(texts.map((text) => renderText(text, context))),
  ),
];

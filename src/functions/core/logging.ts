import { asUtf8 } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { LOG_LEVELS } from '../../base/host.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { returning } from '../../calls/dispatch.js';
import { interpolate, rubyToS } from '../../values/printing.js';
import type { Value } from '../../values/value.js';

export const LOGGING_FUNCTIONS: Builtin[] = [
  ...LOG_LEVELS.map((level) =>
    builtin(
      level,
      `Logs a message at the level \`${level}\`.`,
      overload<Value[]>('Any *$values', (values, { compile, span }) => {
        compile.host.log(level, asUtf8(values.map(interpolate).join(' ')), span);
        return null;
      }),
    ),
  ).map((logger) => returning('Undef', logger)),
  legacyBuiltin('fail', 'Ends the compile with an error.', -1, (values) => {
    throw new PupcError(asUtf8(values.map(rubyToS).join(' ')));
  }),
];

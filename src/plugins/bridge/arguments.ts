// A string has no identity in our Puppet values. Where a function changes its argument, the call says whose it was.
import type { CallContext } from '../../calls/context.js';
import type { RString } from '../../ruby/index.js';
import type { Expression } from '../../syntax/index.js';
import type { Runtime } from '../runtime.js';

function argumentExpressions({ span }: CallContext): readonly Expression[] {
  const call = span as Expression | undefined;
  if (call?.kind === 'call') return call.args;
  return call?.kind === 'methodCall' ? [call.receiver, ...call.args] : [];
}

/** A 4.x function gets a literal frozen, and a 3.x function gets a copy of it. */
export function watchArgument(
  runtime: Runtime,
  context: CallContext,
  text: RString,
  index: number,
  literals: 'frozen' | 'copied',
): void {
  const changing = (): void => {
    text.watcher = undefined;
    const { scope } = context;
    const expression: Expression | undefined = argumentExpressions(context)[index];
    const name = expression?.kind === 'variable' && scope.find(expression.name) === text.text && expression.name;
    const isLiteral = name
      ? runtime.bridge.isFrozenVariable(scope, name, text.text)
      : expression?.kind === 'string' && expression.value === text.text;
    if (isLiteral && literals === 'frozen') throw runtime.frozenError(text.freeze());
    if (isLiteral || !name) return;
    runtime.bridge.onChange(text, () => scope.overwrite(name, text.text));
    text.modify(runtime);
  };
  text.watcher = { changing };
}

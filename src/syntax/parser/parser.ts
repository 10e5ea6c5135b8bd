import { EOF, tokenMatcher } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import { DefinitionRules } from './definition-rules.js';
import type { Rule } from './literal-rules.js';
import type { Input } from './reader.js';

export interface Parsed<Root> {
  readonly root: Root;
  /** Calls that stand for a resource without a title. */
  readonly untitled: ReadonlySet<N.Node>;
}

/** The parser of Puppet and EPP. It builds the tree as it reads. */
export class PuppetParser extends DefinitionRules {
  private readonly manifest = this.RULE('manifest', (): N.Block => {
    const body = this.SUBRULE(this.statements, { ARGS: [EOF] });
    this.CONSUME(EOF);
    return body;
  });

  private readonly template = this.RULE('template', (): Pick<N.EppTemplate, 'parameters' | 'body'> => {
    const parameters = this.OPTION(() => {
      this.CONSUME(T.Pipe);
      const list = this.SUBRULE(this.parameters, { ARGS: [T.Pipe] });
      this.close(T.Pipe);
      return list;
    });
    return { parameters, body: this.SUBRULE(this.manifest) };
  });

  protected readonly rendering: Rule<N.Expression> = this.RULE('rendering', () =>
    this.OR<N.Expression>([
      { ALT: () => this.literal('renderText', this.CONSUME(T.TemplateText)) },
      { ALT: () => this.SUBRULE(this.renderTag) },
    ]),
  );

  private readonly renderTag = this.RULE('renderTag', (): N.Render => {
    const { start, end: opened } = this.spanOf(this.CONSUME(T.RenderStart));
    const first = opened - '<%='.length;
    const body = this.OR<N.Block>([
      { GATE: () => !this.atHash(), ALT: () => this.SUBRULE(this.block) },
      { ALT: () => [this.SUBRULE(this.expression)] },
    ]);
    this.CONSUME(T.RenderEnd);
    return { kind: 'render', source: this.source, start, end: this.endOffset(), first, body };
  });

  constructor(validateGrammar = false) {
    super(validateGrammar);
    this.performSelfAnalysis();
  }

  readManifest(input: Input): Parsed<N.Program> {
    const body = this.begin().run(input, () => this.manifest());
    const { definitions, untitled } = this;
    return { root: { kind: 'program', ...wholeOf(input), body, definitions }, untitled };
  }

  readTemplate(input: Input): Parsed<N.EppTemplate> {
    const { parameters, body } = this.begin().run(input, () => this.template());
    return { root: { kind: 'epp', ...wholeOf(input), parameters, body }, untitled: this.untitled };
  }

  private begin(): this {
    this.definitions = [];
    this.untitled = new Set();
    return this;
  }

  /** Whether the `{` that comes next is empty, or has a `=>` directly inside. */
  private atHash(): boolean {
    let depth = 0;
    for (let distance = 2; this.peek(distance) !== EOF; distance++) {
      const token = this.LA(distance);
      const type = token.tokenType;
      if (depth === 0 && (type === T.FatArrow || type === T.RightBrace)) return type === T.FatArrow || distance === 2;
      if (type === T.RightBrace || type === T.RightBracket || type === T.RightParenthesis) depth--;
      else if (type === T.LeftBrace || type === T.SelectorBrace) depth++;
      else if (tokenMatcher(token, T.AnyBracket) || tokenMatcher(token, T.AnyParenthesis)) depth++;
    }
    return false;
  }
}

function wholeOf({ source, comments, warnings }: Input): N.WholeFile {
  return { source, start: 0, end: source.text.length, comments, warnings };
}

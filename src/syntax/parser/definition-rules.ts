import type { IOrAlt, IToken } from 'chevrotain';
import type { Span } from '../../base/source.js';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import { objectType, refuse } from './building.js';
import type { Rule } from './literal-rules.js';
import { StatementRules } from './statement-rules.js';

/** Classes, defined types, nodes, functions and type aliases. */
export abstract class DefinitionRules extends StatementRules {
  protected definitions: N.Definition[] = [];

  private readonly definitionForms: IOrAlt<N.Definition>[] = [
    { ALT: () => this.SUBRULE(this.classDefinition) },
    { ALT: () => this.SUBRULE(this.defineDefinition) },
    { ALT: () => this.SUBRULE(this.nodeDefinition) },
    { ALT: () => this.SUBRULE(this.functionDefinition) },
    { ALT: () => this.SUBRULE(this.typeDefinition) },
  ];

  protected readonly definition: Rule<N.Expression> = this.RULE('definition', (): N.Expression => {
    const definition = this.OR(this.definitionForms);
    this.definitions.push(definition);
    return definition;
  });

  private readonly classDefinition = this.RULE('classDefinition', (): N.ClassDefinition => {
    const start = this.CONSUME(T.Class).startOffset;
    const { written, nameSpan } = this.nameOf(this.CONSUME(T.DefinitionName));
    const name = this.qualified(written);
    this.enclosing.push(written);
    const parameters = this.SUBRULE(this.signature);
    const parent = this.OPTION(() => {
      this.CONSUME(T.Inherits);
      const forms = [{ ALT: () => this.CONSUME1(T.DefinitionName) }, { ALT: () => this.CONSUME(T.Default) }];
      return this.nameOf(this.OR({ DEF: forms, ERR_MSG: 'the name of a class' }));
    });
    const body = this.SUBRULE(this.block);
    this.enclosing.pop();
    return {
      kind: 'classDefinition',
      source: this.source,
      start,
      end: this.endOffset(),
      name,
      nameSpan,
      parameters,
      parent: parent?.written,
      parentSpan: parent?.nameSpan,
      body,
    };
  });

  private readonly defineDefinition = this.RULE('defineDefinition', (): N.DefineDefinition => {
    const start = this.CONSUME(T.Define).startOffset;
    const { written, nameSpan } = this.nameOf(this.CONSUME(T.DefinitionName));
    const name = this.qualified(written);
    const parameters = this.SUBRULE(this.signature);
    const body = this.SUBRULE(this.block);
    const end = this.endOffset();
    return { kind: 'defineDefinition', source: this.source, start, end, name, nameSpan, parameters, body };
  });

  private readonly functionDefinition = this.RULE('functionDefinition', (): N.FunctionDefinition => {
    const start = this.CONSUME(T.FunctionKeyword).startOffset;
    const { written: name, nameSpan } = this.nameOf(this.CONSUME(T.DefinitionName));
    const parameters = this.SUBRULE(this.signature);
    const returnType = this.OPTION(() => this.SUBRULE(this.returnType));
    const body = this.SUBRULE(this.block);
    const end = this.endOffset();
    return {
      kind: 'functionDefinition',
      source: this.source,
      start,
      end,
      name,
      nameSpan,
      parameters,
      returnType,
      body,
    };
  });

  private readonly signature = this.RULE('signature', (): N.Parameter[] => {
    const parameters = this.OPTION(() => {
      this.CONSUME(T.AnyParenthesis);
      const list = this.SUBRULE(this.parameters, { ARGS: [T.RightParenthesis] });
      this.close(T.RightParenthesis);
      return list;
    });
    return parameters ?? [];
  });

  private readonly nodeDefinition = this.RULE('nodeDefinition', (): N.NodeDefinition => {
    const start = this.CONSUME(T.NodeKeyword).startOffset;
    const matches = [this.SUBRULE(this.host)];
    this.MANY({
      GATE: () => this.peek(2) !== T.LeftBrace && this.peek(2) !== T.Inherits,
      DEF: () => {
        this.CONSUME(T.Comma);
        matches.push(this.SUBRULE1(this.host));
      },
    });
    this.OPTION(() => this.CONSUME1(T.Comma));
    const parent = this.OPTION1(() => {
      this.CONSUME(T.Inherits);
      return this.SUBRULE2(this.host);
    });
    const body = this.SUBRULE(this.block);
    return { kind: 'nodeDefinition', source: this.source, start, end: this.endOffset(), matches, parent, body };
  });

  private readonly host = this.RULE('host', (): N.Expression => {
    const dotted = (): N.StringLiteral => {
      const start = this.LA(1).startOffset;
      const parts: string[] = [];
      this.AT_LEAST_ONE_SEP({ SEP: T.Dot, DEF: () => parts.push(this.CONSUME(T.HostPart).image) });
      return { kind: 'string', source: this.source, start, end: this.endOffset(), value: parts.join('.') };
    };
    const forms: IOrAlt<N.Expression>[] = [
      { ALT: () => this.SUBRULE(this.string) },
      { ALT: () => this.constantNode(this.CONSUME(T.Regex)) },
      { ALT: () => this.constantNode(this.CONSUME(T.Default)) },
      { ALT: dotted },
      { ALT: () => this.SUBRULE(this.heredoc) },
    ];
    return this.OR({ DEF: forms, ERR_MSG: "a host name, a regular expression or 'default'" });
  });

  private readonly typeDefinition = this.RULE('typeDefinition', (): N.Definition => {
    const { source } = this;
    const first = this.CONSUME(T.TypeKeyword).startOffset;
    const left = this.SUBRULE(this.typeReference);
    const alias = (): N.Definition => {
      this.CONSUME(T.Equals);
      const written = this.SUBRULE(this.aliasedType, { ARGS: [left] });
      const [start, end] = [left.start, this.endOffset()];
      const type = written.kind === 'access' ? { ...written, start } : written;
      if (left.kind === 'access') return { kind: 'typeMapping', source, start, end, first, type: left, mapping: type };
      return { kind: 'typeAlias', source, start, end, first, name: left.value, type };
    };
    const withBody = (): N.Definition => {
      const parent = this.OPTION(() => {
        this.CONSUME(T.Inherits);
        return this.CONSUME(T.TypeName).image;
      });
      const body = this.SUBRULE(this.block);
      const name = (left as N.TypeName).value;
      return { kind: 'typeDefinition', source, start: first, end: this.endOffset(), name, parent, body };
    };
    return this.OR({ DEF: [{ ALT: alias }, { GATE: () => left.kind === 'typeName', ALT: withBody }], ERR_MSG: "'='" });
  });

  private readonly aliasedType = this.RULE('aliasedType', (alias: N.Expression): N.Expression => {
    const object = (parent: N.TypeName | undefined, hash: N.HashLiteral): N.Access =>
      this.ACTION(() => objectType(parent, hash, alias));
    const named = (): N.Expression => {
      const name = this.literal('typeName', this.CONSUME(T.TypeName));
      const more = this.OPTION(() =>
        this.OR1([
          { ALT: () => this.SUBRULE(this.index, { ARGS: [name] }) },
          { ALT: () => object(name, this.SUBRULE(this.hash)) },
        ]),
      );
      return more ?? name;
    };
    const forms: IOrAlt<N.Expression>[] = [
      { ALT: named },
      { ALT: () => object(undefined, this.SUBRULE1(this.hash)) },
      { ALT: () => this.SUBRULE(this.array) },
    ];
    return this.OR({ DEF: forms, ERR_MSG: 'a type' });
  });

  private nameOf(token: IToken): { written: string; nameSpan: Span } {
    const nameSpan = this.spanOf(token);
    if (token.tokenType === T.Class) refuse("'class' keyword not allowed at this location", nameSpan);
    if (token.tokenType === T.PlainString) refuse('A quoted string is not valid as a name here', nameSpan);
    return { written: token.image, nameSpan };
  }

  private qualified(name: string): string {
    return `${this.enclosing.join('::')}::${name}`.replace(/^::/, '');
  }
}

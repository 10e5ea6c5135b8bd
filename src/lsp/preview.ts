// What a compile of the chosen node says of the code in the editor.
import { textFromBytes } from '../base/bytes.js';
import { PupcError, quietly } from '../base/errors.js';
import { MemoryFiles } from '../base/files.js';
import { shortenPath } from '../base/paths.js';
import { placeOf } from '../base/source.js';
import { withConfigFile } from '../compiler/config-file.js';
import type { Machine } from '../compiler/machine.js';
import type { NodeOptions, ProjectOptions } from '../compiler/options.js';
import { Project } from '../compiler/project.js';
import { buildReport } from '../diff/grouping.js';
import type { NodeResult } from '../diff/report.js';
import { renderReport } from '../diff/reports/formats.js';
import { NodeDiffer } from '../diff/run/node-differ.js';
import { osNames } from '../inventory/index.js';
import { REDACTED, Redactor } from '../text/secrets.js';
import {
  type Answer,
  explainExpression,
  explainPlace,
  explainRead,
  explainTarget,
  type NodeTrace,
  renderingsOf,
  type Traced,
  traceNode,
} from '../why/index.js';
import { SECRET_NAME } from './descriptions.js';
import type { OpenDocuments } from './documents.js';
import { codeSpan, paragraphs, prose } from './markdown.js';

/** Only names, since a workspace's settings may be a stranger's. */
export interface Choice {
  readonly node?: string | undefined;
  readonly os?: string | undefined;
  readonly classes?: readonly string[] | undefined;
}

/** The place that a preview is of. */
export interface Subject {
  readonly folder: string;
  readonly path: string;
  readonly offset: number;
  /** What to include where only a system is chosen. */
  readonly classes: readonly string[];
}

/** What a hover is over. A parameter is one that a key of the data sets. */
export type Valued =
  { readonly kind: 'variable' | 'expression' } | { readonly kind: 'parameter'; readonly name: string };

export interface PreviewQuestion {
  readonly documents: OpenDocuments;
  readonly choice: Choice;
  readonly subject: Subject;
  readonly valued?: Valued | undefined;
}

const MOST_ORIGINS = 3;

export class Previewer {
  /** One trace is kept, as it takes much memory. */
  private latest: { readonly key: string; readonly traced: Traced } | undefined = undefined;

  constructor(
    private readonly options: ProjectOptions,
    private readonly machine: Machine,
  ) {}

  diskChanged(): void {
    this.latest = undefined;
  }

  choices({ subject }: PreviewQuestion): { nodes: readonly string[]; systems: readonly string[] } {
    return { nodes: this.open(subject, {}).fleet?.certnames() ?? [], systems: osNames() };
  }

  /** As Markdown. */
  value(question: PreviewQuestion): string {
    const { subject, valued, choice } = question;
    const { folder } = subject;
    const traced = this.trace(question);
    const { trace } = traced;
    const heading = `**On ${prose(labelOf(choice))}**`;
    const failure = failureOf(traced, folder);
    const answers = trace && valued ? answersFor(trace, subject, valued) : [];
    if (answers.length === 0)
      return `${heading} ${failure ? `the compile fails: ${prose(failure)}` : 'this code does not run.'}`;
    return paragraphs([heading, answers.map((answer) => `- ${valueText(answer, folder)}`).join('\n')]);
  }

  /** Each different result of the template, or of those that the call at the place renders. */
  render(question: PreviewQuestion): string {
    const { subject, choice } = question;
    const traced = this.trace(question);
    const texts = traced.trace ? renderingsOf(traced.trace, subject.path, subject.offset) : [];
    if (texts.length === 1) return texts[0];
    if (texts.length > 1) return texts.map((text, at) => `==> ${at + 1} of ${texts.length} <==\n${text}`).join('\n');
    const failure = failureOf(traced, subject.folder);
    const reason = failure
      ? `The compile of ${labelOf(choice)} fails: ${failure}`
      : `No template is rendered here on ${labelOf(choice)}`;
    throw new PupcError(reason, { kind: 'input' });
  }

  /** What the unsaved edits change, as `pupc diff` prints it. */
  diff(question: PreviewQuestion): string {
    const { subject, choice } = question;
    const projects = [this.open(subject, {}), this.open(subject, this.unsavedIn(question))] as const;
    const [from, to] = projects.map((project) => {
      const options = nodeOptionsOf(question);
      return { node: project.requestFor(options).node, code: options.code, key: '' };
    });
    const compare = { root: subject.folder, filters: ['AbsentFile'] };
    const differ = new NodeDiffer({ projects, disk: this.machine.files, now: this.machine.now(), compare }, undefined);
    const job = {
      name: labelOf(choice),
      origins: [from, to],
      wantsWhole: [false, false],
      isCompared: true,
      changedFacts: undefined,
    } as const;
    let { result } = differ.perform({ ...job, isFirstRound: true });
    // There is none where the node asks about others, which must then be compiled first.
    if (!result) for (const { fleet } of projects) fleet?.settle();
    result ??= differ.perform({ ...job, isFirstRound: false }).result as NodeResult;
    return renderReport('text', buildReport({ from: 'the saved files', to: 'the editor', warnings: [] }, [result]), [
      result,
    ]);
  }

  private trace(question: PreviewQuestion): Traced {
    const [unsaved, node] = [this.unsavedIn(question), nodeOptionsOf(question)];
    const key = JSON.stringify([question.subject.folder, node, unsaved]);
    if (this.latest?.key !== key) {
      this.latest = undefined;
      const project = this.open(question.subject, unsaved);
      this.latest = { key, traced: traceNode(project, project.requestFor(node)) };
    }
    return this.latest.traced;
  }

  private unsavedIn({ documents }: PreviewQuestion): Record<string, string> {
    const { files } = this.machine;
    const isSaved = (path: string, text: string): boolean => {
      const bytes = quietly(() => (files.kind(path) === 'file' ? files.read(path) : undefined));
      return bytes !== undefined && textFromBytes(bytes).replace(/^\ufeff/, '') === text.replace(/^\ufeff/, '');
    };
    return Object.fromEntries(
      [...documents].flatMap(([path, { text }]) => (isSaved(path, text) ? [] : [[path, text]])),
    );
  }

  private open({ folder }: Subject, unsaved: Record<string, string>): Project {
    const { machine } = this;
    const options = withConfigFile({ ...this.options, directory: folder }, machine.files);
    return new Project(options, { ...machine, files: new MemoryFiles(unsaved, machine.files) });
  }
}

function answersFor(trace: NodeTrace, { path, offset }: Subject, valued: Valued): Answer[] {
  if (valued.kind === 'parameter') {
    const answer = quietly(() => explainTarget(trace, `$${valued.name}`));
    return answer?.isPresent ? [answer] : [];
  }
  if (valued.kind === 'expression') return explainExpression(trace, path, offset);
  return [...explainPlace(trace, path, offset), ...explainRead(trace, path, offset)];
}

function labelOf({ node, os }: Choice): string {
  return node ?? os ?? '';
}

function nodeOptionsOf({ choice: { node, os, classes }, subject }: PreviewQuestion): NodeOptions {
  const included = classes?.length ? classes : node ? [] : subject.classes;
  return included.length > 0 ? { node, os, code: included.map((name) => `include ${name}\n`).join('') } : { node, os };
}

function failureOf({ outcome: { error, secrets } }: Traced, folder: string): string | undefined {
  if (!error) return undefined;
  const { file, line } = error.span ? placeOf(error.span) : error.location;
  const place = file ? ` (${shortenPath(folder, file)}:${line})` : '';
  return new Redactor(secrets).hide([error.message.trim() + place, error.hint].filter(Boolean).join('. '));
}

function valueText({ target, value = 'undef', origins }: Answer, folder: string): string {
  const places = origins
    .slice(0, MOST_ORIGINS)
    .map(({ file, line, subject }) => (file ? `${shortenPath(folder, file)}:${line}` : subject));
  return (
    codeSpan(SECRET_NAME.test(target) ? REDACTED : value) +
    (places.length > 0 ? ` from ${prose(places.join(', '))}` : '')
  );
}

// Grows leads into the steps of an answer: as far as was asked, without repeats, and with no secret in them.
import type { Span } from '../base/source.js';
import type { Lead, Role, StepKind } from './lead.js';
import type { Showing } from './showing.js';

export interface Step {
  readonly kind: StepKind;
  readonly role: Role;
  /** What holds the value here, such as `$ntp::servers[0]`. */
  readonly subject: string;
  readonly remark?: string | undefined;
  /** As Puppet would write it, and cut short where it is long. */
  readonly value?: string | undefined;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** That line of the file. */
  readonly text?: string | undefined;
  /** The value, or a part of it, starts here. */
  readonly isOrigin: boolean;
  readonly isInferred: boolean;
  readonly steps: readonly Step[];
  /** How many steps directly behind it were left out. */
  readonly omitted: number;
}

/** For each level of depth. */
const FORKS = 3;
const SIBLINGS = 6;
const MOST_STEPS = 400;
const MOST_PASSES = 1000;
const ENDS: ReadonlySet<StepKind> = new Set([
  'literal',
  'file',
  'data',
  'fact',
  'classifier',
  'export',
  'automatic',
  'call',
]);

function isSameLine(one: Span | undefined, other: Span | undefined): boolean {
  if (!one || !other || one.source.path !== other.source.path) return false;
  return one.source.lineAt(one.start) === other.source.lineAt(other.start);
}

interface Behind {
  readonly leads: Lead[];
  isOrigin: boolean;
  /** A loop on one line could be passed through without end. */
  passes: number;
}

/** The leads behind one, less those that would only repeat its line. */
function behind(lead: Lead, from = lead, found: Behind = { leads: [], isOrigin: false, passes: 0 }): Behind {
  const next = from.next?.() ?? [];
  if (ENDS.has(from.kind) && next.every(({ role }) => role !== undefined)) found.isOrigin = true;
  for (const one of next) {
    const isPassing = one.kind === 'literal' || one.kind === 'entry' || one.kind === 'call';
    const isInferred = one.isInferred || (from !== lead && from.isInferred);
    if (isPassing && one.role === undefined && isSameLine(one.span, lead.span) && found.passes++ < MOST_PASSES)
      behind(lead, { ...one, isInferred }, found);
    else found.leads.push({ ...one, isInferred });
  }
  return found;
}

export class Grower {
  private readonly seen = new Set<string>();
  private count = 0;

  constructor(
    private readonly showing: Showing,
    private readonly depth: number,
  ) {}

  grow(leads: readonly Lead[]): Pick<Step, 'steps' | 'omitted'> {
    return this.stepsOf(leads, this.depth * FORKS, false);
  }

  private stepsOf(leads: readonly Lead[], forks: number, isSecret: boolean): Pick<Step, 'steps' | 'omitted'> {
    const distinct = [...new Map(leads.map((lead) => [this.keyOf(lead), lead])).values()];
    const isFork = distinct.filter(({ role }) => role === undefined).length > 1;
    const room = this.count < MOST_STEPS * this.depth && !(isFork && forks <= 0) ? SIBLINGS * this.depth : 0;
    const [sources, others] = [distinct.filter(({ role }) => !role), distinct.filter(({ role }) => role)];
    // What lost to a secret is most likely another.
    const hasRivals = others.some(({ role }) => role === 'lost');
    const hidesLost = hasRivals && sources.some((lead) => this.showing.holdsSecret(lead));
    const kept = new Set([...sources.slice(0, room), ...others.slice(0, room)]);
    const steps = distinct.flatMap((lead) => {
      const left = forks - (lead.role ? FORKS : isFork ? 1 : 0);
      const isHidden =
        lead.role === 'condition'
          ? isSecret && lead.kind === 'condition'
          : isSecret || (hidesLost && lead.role === 'lost');
      return kept.has(lead) ? this.stepOf(lead, left, isHidden || this.showing.isSecret(lead)) : [];
    });
    return { steps, omitted: distinct.length - steps.length };
  }

  private stepOf(lead: Lead, forks: number, isSecret: boolean): Step {
    this.count++;
    const { leads, isOrigin } = behind(lead);
    const key = this.keyOf(lead);
    const isFollowed = !this.seen.has(key) && (forks > 0 || !lead.role);
    if (isFollowed) this.seen.add(key);
    return {
      kind: lead.kind,
      role: lead.role ?? 'source',
      ...this.showing.describe(lead, isSecret, isOrigin || lead.role === 'lost'),
      isOrigin,
      isInferred: lead.isInferred ?? false,
      ...(isFollowed
        ? this.stepsOf(leads, forks, isSecret)
        : { steps: [], omitted: this.seen.has(key) ? 0 : leads.length }),
    };
  }

  private keyOf(lead: Lead): string {
    const { kind, role, label, span, focus } = lead;
    const line = span?.source.lineAt(span.start);
    const value = kind === 'literal' ? '' : this.showing.excerptOf(lead);
    return [kind, role, label, span?.source.path, line, focus?.path, value].join('\0');
  }
}

/** The steps at which the value starts, in order. */
export function originsOf(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) =>
    step.role !== 'source' ? [] : [...(step.isOrigin ? [step] : []), ...originsOf(step.steps)],
  );
}

// Where a value came from. Trace a node once, then ask as many questions as you like.
export { type Answer, explainExpression, explainPlace, explainTarget, type WhyOptions } from './answers.js';
export { type KeyUse, usesOfKey } from './key-uses.js';
export type { Lead, Role, StepKind } from './lead.js';
export { LeadFinder } from './lead-finder.js';
export { explainRead, renderingsOf } from './renderings.js';
export { jsonReport, stepLines, type TextStyle, textReport } from './reports.js';
export { presenceLeads } from './resources/presence.js';
export type { Step } from './steps.js';
export { parseTarget } from './targets.js';
export { type NodeTrace, type Traced, traceLookup, traceNode } from './trace.js';

// Text from the workspace stays text: it can make no link, picture or HTML.

/** Spans of code are kept. */
export function prose(text: string): string {
  return text.replace(/(?<!`)`[^`\n]+`(?!`)|[\\`*_[\]<>#|~&]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const gap = fence.length > 1 ? ' ' : '';
  return fence + gap + text.replace(/[\r\n]+/g, ' ') + gap + fence;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}puppet\n${text}\n${fence}`;
}

export function paragraphs(parts: readonly (string | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

const ENTITIES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };

/** Ruby's `CGI.escapeHTML`. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&${ENTITIES[mark]};`);
}

/** Ruby's `encode(xml: :text)`, or with `quotes` the inside of what `xml: :attr` gives. */
export function escapeXml(text: string, quotes: boolean): string {
  return text.replace(quotes ? /[&<>"']/g : /[&<>]/g, (mark) => (mark === "'" ? '&apos;' : `&${ENTITIES[mark]};`));
}

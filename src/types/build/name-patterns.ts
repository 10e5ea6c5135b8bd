// The types of names, as text for the types that check a definition.
export const SIMPLE_NAME = String.raw`Pattern[/\A[A-Z]\w*\z/]`;
export const QUALIFIED_NAME = String.raw`Pattern[/\A[A-Z]\w*(?:::[A-Z]\w*)*\z/]`;
export const MEMBER_NAME = String.raw`Pattern[/\A[a-z_]\w*\z/]`;

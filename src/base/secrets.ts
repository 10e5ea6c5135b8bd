export const REDACTED = '[redacted]';

// Hiding a shorter secret wherever it occurs would garble the text, and so give the secret away.
const SHORTEST_SECRET = 4;

export function hideSecrets(text: string, secrets: ReadonlySet<string>): string {
  const longestFirst = [...secrets].map((secret) => secret.trim()).sort((a, b) => b.length - a.length);
  return longestFirst.reduce(
    (shown, secret) => (secret.length < SHORTEST_SECRET ? shown : shown.replaceAll(secret, REDACTED)),
    text,
  );
}

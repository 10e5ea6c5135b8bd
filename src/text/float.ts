/** Ruby's `Float#to_s`. */
export function formatFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  const withFraction = (digits: string): string => (digits.includes('.') ? digits : `${digits}.0`);
  // From 1e15, only a value with a fraction is written in full.
  if (size >= 1e-4 && (size < 1e15 || !Number.isInteger(size))) return withFraction(String(value));
  const [digits, exponent] = value.toExponential().split('e');
  return `${withFraction(digits)}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}

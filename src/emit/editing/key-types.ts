const SHORT_NAMES: ReadonlyMap<string | undefined, string> = new Map([
  ['dsa', 'ssh-dss'],
  ['rsa', 'ssh-rsa'],
  ['ed25519', 'ssh-ed25519'],
  ['ecdsa-sk', 'sk-ecdsa-sha2-nistp256@openssh.com'],
  ['ed25519-sk', 'sk-ssh-ed25519@openssh.com'],
]);

/** OpenSSH's name for the `type` of a key. */
export function keyTypeOf(written: string | undefined): string | undefined {
  return SHORT_NAMES.get(written) ?? written;
}

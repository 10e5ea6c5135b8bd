declare module '*.wasm' {
  /** As Base64 where it is inside the bundle. */
  const binary: string | Uint8Array;
  export default binary;
}

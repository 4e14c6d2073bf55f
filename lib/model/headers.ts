const CREDENTIAL =
  /(?:^|[-_])(?:auth|authorization|authentication|cookie|token|secret|password|credentials?|jwt|(?:api|access|functions|subscription)[-_]?key)(?:$|[-_])/;

/** Whether a request header, named in lower case, is one of those that are never stored. */
export function isCredentialHeader(name: string): boolean {
  return CREDENTIAL.test(name);
}

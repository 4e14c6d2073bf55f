const CREDENTIAL =
  /auth(?!or(?!i[sz]))|cookie|passw|secret|token(?!i[sz])|api[-_]?key|access[-_]?key|subscription-key|functions-key|credential|session|jwt/i;

/** Whether a header or query parameter of this name lets its holder act as the sender. Such values are never stored. */
export const isCredential = (name: string): boolean => CREDENTIAL.test(name);

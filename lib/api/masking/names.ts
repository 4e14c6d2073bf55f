const ANYWHERE =
  /passw|passphrase|passcode|pwd|kennwort|secret(?!ar)|token(?!i[sz])|(?:api|access|private|subscription|signing)[-_ ]?key|credential|jwt/i;
const AT_THE_END = /^(?:pass|auth|cookie|set-cookie)$|[-_]pass$|authori[sz]ation$/i;

/** Whether values under this name are masked. It leaves alone what records need to show: `author`, `passenger`. */
export const isSecretName = (name: string): boolean => ANYWHERE.test(name) || AT_THE_END.test(name);

/** Most text fails this one quick test, and needs no closer look. */
export const mayHoldSecret = (text: string): boolean =>
  /pass|pwd|kennwort|secret|token|key|credential|jwt|auth|cookie|:\/\//i.test(text);

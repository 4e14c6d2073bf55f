// A step and a signal node must read a signal's name and value alike.
import type { Subject } from '../../../lib/document/fields/field';
import { composed } from '../../../lib/document/values/text';
import type { BusinessKey } from '../../../lib/intake/business-key';
import { isBlank } from '../../../lib/model/config/node-settings';
import { problem, ProblemError } from '../../../lib/model/problems/problem';
import { storable } from '../../../lib/model/work/ids';
import type { Config } from '../node-red';

const LONGEST_NAME = 100;

export function readSignalName({ signal }: Config): string {
  const name = isBlank(signal) ? '' : storable(composed(String(signal).replace(/\s+/g, ' ').trim()));
  if (!name || name.length > LONGEST_NAME)
    throw new ProblemError(problem('flow', 'signal-unnamed', { limit: LONGEST_NAME }));
  return name;
}

/** It is read like a business key, so that the number 7 and the text " 7" are one value. */
export function readSignalValue(field: BusinessKey, subject: Subject): string {
  try {
    return field.read(subject);
  } catch (error) {
    const isMissing = error instanceof ProblemError && error.code === 'missing-key';
    throw isMissing ? new ProblemError({ ...error.problem, code: 'missing-signal-value' }) : error;
  }
}

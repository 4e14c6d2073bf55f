// The payloads that are kept for a caller who waits with `reply: result`.
import { describe, problem } from '../../model/problems/problem';
import { MIB } from '../../model/protocol/memory';
import { encode } from '../../store/encoding';

/** The bytes of payloads that one answer may carry. */
export const RESULT_LIMIT = 32 * MIB;

/** What the caller gets in place of a payload that is too large. The attempt's result stands. */
export const omittedOutput = (size: number): string =>
  encode({ error: describe(problem('flow', 'payload-omitted', { size, limit: RESULT_LIMIT })) });

// The responses about rules.
import { Type, type Static } from '@sinclair/typebox';
import { about, ANY, listOf, objectOf, orNull, shape, TEXT } from '../json-schema';
import type { Finding, RuleVerdict } from '../rules';
import { ERROR, NEAR_MISS } from './common';

export type LookupView = Static<typeof LOOKUP>;
export const LOOKUP = shape({
  rule: orNull(TEXT),
  to: orNull(TEXT),
  /** The payload after the first selected rule's transforms. */
  payload: ANY,
  verdicts: listOf(objectOf<RuleVerdict>()),
  /** Why the message would become a case although, or before, a rule matched. */
  error: Type.Optional(ERROR),
  nearMiss: Type.Optional(NEAR_MISS),
});

export const RULE_CHECK = shape({
  findings: listOf(objectOf<Finding & { message: string }>()),
  unset: about('Names with no value in the environment', listOf(TEXT)),
});

/** A field of a payload, with one of its values. */
export type FieldChoice = Static<typeof FIELD>;
export const FIELD = shape({ field: TEXT, example: TEXT });

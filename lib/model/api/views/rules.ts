// The responses about rules.
import { Type, type Static } from '@sinclair/typebox';
import type { Finding, RuleVerdict } from '../../config/rules';
import { about, ANY, COUNT, listOf, OBJECT, objectOf, orNull, shape, TEXT } from '../json-schema';
import { ERROR, NEAR_MISS } from './common';

export type LookupView = Static<typeof LOOKUP>;
export const LOOKUP = shape({
  rule: orNull(TEXT),
  to: orNull(TEXT),
  /** The payload after the first selected rule's transforms. */
  payload: ANY,
  verdicts: listOf(objectOf<RuleVerdict>()),
  /** What each selected rule sends, and where to. `msg` has the properties that its transforms set. */
  results: listOf(
    shape({
      rule: TEXT,
      to: TEXT,
      destinations: listOf(shape({ id: TEXT, name: TEXT })),
      payload: ANY,
      msg: OBJECT,
      warnings: listOf(TEXT),
    }),
  ),
  records: about('How many records the message has. All but `caseCount` and `laterCases` is about the first.', COUNT),
  caseCount: about('How many of them would become cases', COUNT),
  laterCases: about('The first few of those, apart from record 1', listOf(shape({ record: COUNT, cause: TEXT }))),
  /** Why the message would become a case, at the dispatch or at a target route, other than that no rule matches. */
  error: Type.Optional(ERROR),
  nearMiss: Type.Optional(NEAR_MISS),
});

export const RULE_CHECK = shape({
  findings: listOf(objectOf<Finding & { message: string }>()),
  schemaError: Type.Optional(about('What is wrong with `schema`', TEXT)),
  unset: about('Names with no value in the environment', listOf(TEXT)),
});

/** A field of a payload, with one of its values. */
export type FieldChoice = Static<typeof FIELD>;
export const FIELD = shape({ field: TEXT, example: TEXT });

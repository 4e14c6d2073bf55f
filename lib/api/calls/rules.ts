// What the dispatch form asks while rules are written. Nothing here touches the store.
import { payloadOf, readDocument, type Document } from '../../document/document';
import type { Subject } from '../../document/field';
import { listFields } from '../../document/outline';
import { splitRecords } from '../../document/records';
import { optionalField } from '../../engine/intake/intake';
import { describe, problem, ProblemError } from '../../model/problem';
import type { LookupView } from '../../model/views';
import { lintRules } from '../../rules/lint';
import { lookUp } from '../../rules/lookup';
import { compileRules } from '../../rules/rule-set';
import type { Access } from '../access';
import { call, type Context, type Placed, type Resolved, type Services } from '../call';
import { about, ANY, listOf, OBJECT, oneOf, orNull, shape, TEXT } from '../schema';
import { ERROR, NEAR_MISS } from '../views/schemas';

interface Trial extends Partial<Placed> {
  rules: unknown;
  match?: string;
  payload?: unknown;
  headers?: Record<string, unknown> | null;
  msg?: Record<string, unknown> | null;
  each?: string | null;
}

/** A path's filter is evaluated as an expression, which only those may cause who may deploy flows. */
const DESIGNERS: Access = [['flows.write']];
const RULES = {
  rules: about('A dispatch node’s rules', ANY),
  match: { anyOf: [oneOf(['first', 'all']), { type: 'string', pattern: '^\\$[{(]' }] },
  each: about('A field that splits the payload. Its first record is looked up.', orNull(TEXT)),
  node: about('The id of the dispatch, whose deployed environment then replaces `${NAME}`', TEXT),
  flow: about('The id of its tab, if it is not deployed there yet', TEXT),
  group: about('The id of its group on that tab', TEXT),
};
const PAYLOAD = about('An object, or text that holds JSON or XML', ANY);

/** In a subflow, the first deployed instance stands for all. */
function resolved(trial: Trial, services: Services): Resolved<Trial> {
  const { node, flow, group, rules, match, each } = trial;
  if (node === undefined) return { value: trial, unset: [] };
  const instance = services.configuration.find(({ id, canvas }) => canvas.id === node && id !== node);
  const place = instance ? { node: instance.id } : { node, flow, group };
  const { value, unset } = services.withEnvironment(place, { rules, match, each });
  return { value: { ...trial, ...value }, unset };
}

function subjectOf({ payload, headers: given, msg, each }: Trial): Subject {
  const headers = Object.fromEntries(Object.entries(given ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
  const contentType = headers['content-type'];
  const of = (document: Document): Subject => ({
    document,
    headers,
    msg: { req: { headers }, ...msg, payload: payloadOf(document) },
  });
  const whole = of(readDocument(payload, typeof contentType === 'string' ? contentType : undefined));
  const field = optionalField(each);
  if (!field) return whole;
  const [first] = splitRecords(field, whole);
  if (!first) throw new ProblemError(problem('data', 'no-records', { field: field.text }));
  return of(first);
}

function lookup(given: Trial, { language, services }: Context): LookupView {
  const trial = resolved(given, services).value;
  const found = lookUp(compileRules(trial.rules), subjectOf(trial), trial.match === 'all');
  const { rule, to, payload = null, verdicts, problem: cause, nearMiss } = found;
  const error = cause && { code: cause.code, message: describe(cause, language) };
  return { rule, to, payload, verdicts, error, nearMiss };
}

export const ruleCalls = [
  call({
    method: 'POST',
    path: 'lookup',
    summary: 'Say where a message would go, and why',
    access: DESIGNERS,
    input: {
      ...RULES,
      payload: PAYLOAD,
      headers: orNull(OBJECT),
      msg: about('Other message properties', orNull(OBJECT)),
    },
    required: ['rules'],
    answer: shape(
      { rule: orNull(TEXT), to: orNull(TEXT), payload: ANY, verdicts: listOf(OBJECT) },
      { error: ERROR, nearMiss: NEAR_MISS },
    ),
    handle: lookup,
  }),
  call({
    method: 'POST',
    path: 'rules/check',
    summary: 'Find mistakes in rules',
    access: DESIGNERS,
    input: RULES,
    required: ['rules'],
    answer: shape({ findings: listOf(OBJECT), unset: about('Names with no value in the environment', listOf(TEXT)) }),
    handle(given: Trial, { language, services }) {
      const { value, unset } = resolved(given, services);
      const findings = lintRules(value.rules, { all: value.match === 'all' });
      return { findings: findings.map((each) => ({ ...each, message: describe(each.problem, language) })), unset };
    },
  }),
  call({
    method: 'POST',
    path: 'rules/fields',
    summary: 'List the fields of a payload',
    access: DESIGNERS,
    input: { payload: PAYLOAD },
    required: ['payload'],
    answer: shape({ fields: listOf(shape({ field: TEXT, example: TEXT })) }),
    handle: ({ payload }: { payload: unknown }) => ({ fields: listFields(readDocument(payload)) }),
  }),
];

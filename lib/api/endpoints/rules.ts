// The endpoints that the dispatch form uses while rules are written. Nothing here touches the store.
import { Type, type Static } from '@sinclair/typebox';
import { payloadOf, readDocument, type Document } from '../../document/document';
import type { Subject } from '../../document/field';
import { listFields } from '../../document/outline';
import { splitRecords } from '../../document/records';
import { optionalField } from '../../intake/intake';
import { about, ANY, OBJECT, oneOf, orNull, shape, TEXT } from '../../model/json-schema';
import { CHOICES, readFormat } from '../../model/node-settings';
import { describe, problem, ProblemError } from '../../model/problem';
import type { LookupView } from '../../model/views';
import { lintRules } from '../../rules/lint';
import { lookUp } from '../../rules/lookup';
import { compileRules } from '../../rules/rule-set';
import type { Access } from '../access';
import type { Context, Resolved, Services } from '../context';
import { endpoint } from '../endpoint';

/** Paths and patterns can cost much time, so only those who may deploy flows may send rules. */
const DESIGNERS: Access = [['flows.write']];
const PAYLOAD = about('An object, or text that is read in the given format', ANY);
const FORMAT = Type.Optional(about(`One of ${CHOICES.format.join(', ')}`, orNull(TEXT)));

type RulesBody = Static<typeof RULES_BODY>;
const RULES_BODY = shape({
  rules: about('A dispatch node’s rules', ANY),
  match: Type.Optional(Type.Union([oneOf(CHOICES.match), Type.String({ pattern: '^\\$[{(]' })])),
  format: FORMAT,
  each: Type.Optional(about('A field that splits the payload. Its first record is looked up.', orNull(TEXT))),
  node: Type.Optional(about('The id of the dispatch, whose deployed environment then replaces `${NAME}`', TEXT)),
  flow: Type.Optional(about('The id of its tab, if it is not deployed there yet', TEXT)),
  group: Type.Optional(about('The id of its group on that tab', TEXT)),
});

type LookupBody = Static<typeof LOOKUP_BODY>;
const LOOKUP_BODY = shape({
  ...RULES_BODY.properties,
  payload: Type.Optional(PAYLOAD),
  headers: Type.Optional(orNull(OBJECT)),
  msg: Type.Optional(about('Other message properties', orNull(OBJECT))),
});

/** Replaces each `${NAME}` from the node's environment. For a node in a subflow, that of the first deployed instance. */
function resolved<Body extends RulesBody>(body: Body, services: Services): Resolved<Body> {
  const { node, flow, group, rules, match, format, each } = body;
  if (node === undefined) return { value: body, unset: [] };
  const instance = services.configuration.find(({ id, canvas }) => canvas.id === node && id !== node);
  const place = instance ? { node: instance.id } : { node, flow, group };
  const { value, unset } = services.withEnvironment(place, { rules, match, format, each });
  return { value: { ...body, ...value }, unset };
}

/** A record that was read from CSV is shown as JSON, and may come back as such to be tested. */
function readSample(payload: unknown, contentType: unknown, given: unknown): Document {
  const format = readFormat(given);
  if (format === 'csv' && typeof payload === 'string' && /^[[\s]*\{/.test(payload)) return readDocument(payload);
  return readDocument(payload, typeof contentType === 'string' ? contentType : undefined, format);
}

function subjectOf({ payload, headers: given, msg, format, each }: LookupBody): Subject {
  const headers = Object.fromEntries(Object.entries(given ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
  const of = (document: Document): Subject => ({
    document,
    headers,
    msg: { req: { headers }, ...msg, payload: payloadOf(document) },
  });
  const whole = of(readSample(payload, headers['content-type'], format));
  const field = optionalField(each);
  if (!field) return whole;
  const [first] = splitRecords(field, whole);
  if (!first) throw new ProblemError(problem('data', 'no-records', { field: field.text }));
  return of(first);
}

function lookup(given: LookupBody, { language, services }: Context): LookupView {
  const body = resolved(given, services).value;
  const found = lookUp(compileRules(body.rules), subjectOf(body), body.match === 'all');
  const { rule, to, payload = null, verdicts, problem: cause, nearMiss } = found;
  const error = cause && { code: cause.code, message: describe(cause, language) };
  return { rule, to, payload, verdicts, error, nearMiss };
}

export const ruleEndpoints = [
  endpoint('POST lookup', {
    summary: 'Say where a message would go, and why',
    access: DESIGNERS,
    body: LOOKUP_BODY,
    handle: ({ body }, context) => lookup(body, context),
  }),
  endpoint('POST rules/check', {
    summary: 'Find mistakes in rules',
    access: DESIGNERS,
    body: RULES_BODY,
    handle({ body }, { language, services }) {
      const { value, unset } = resolved(body, services);
      const findings = lintRules(value.rules, { all: value.match === 'all' });
      return { findings: findings.map((each) => ({ ...each, message: describe(each.problem, language) })), unset };
    },
  }),
  endpoint('POST rules/fields', {
    summary: 'List the fields of a payload',
    access: DESIGNERS,
    body: shape({ payload: PAYLOAD, format: FORMAT }),
    handle: ({ body: { payload, format } }) => ({ fields: listFields(readSample(payload, undefined, format)) }),
  }),
];

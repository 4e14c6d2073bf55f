// One correction for many cases, and its preview.
import { Type, type Static } from '@sinclair/typebox';
import { recordsToSend } from '../../cases/bulk-steps';
import { correct } from '../../cases/correction';
import { parseField } from '../../document/fields/field-syntax';
import { about, NAME, shape } from '../../model/api/json-schema';
import type { CorrectionPreview } from '../../model/api/views/editing';
import { needsOwnDecision } from '../../model/cases/cases';
import type { Correction } from '../../model/cases/correction';
import { full } from '../access';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { startBulk } from '../filters/bulk-selection';
import { CASES, idsOf } from './bulk';

const PREVIEWED_CASES = 20;
const PREVIEWED_CHANGES = 5;
const VALUE = Type.String({ maxLength: 10_000 });
const CORRECTION = shape({
  ...CASES.properties,
  field: about('Such as `lines[*].unit` or `/Order/Line/Unit`. It is added where it is missing.', NAME),
  value: about('It takes the type that the field has in each record.', VALUE),
  only: Type.Optional(about('Only where the field has this value', VALUE)),
});
type Request = Static<typeof CORRECTION>;

function correctionOf({ field, value, only }: Request, { services }: Context): Correction {
  parseField(field);
  return { field, value, only, teams: services.engine.visibleTeams };
}

async function preview(request: Request, context: Context): Promise<CorrectionPreview> {
  const { engine } = context.services;
  const correction = correctionOf(request, context);
  const items: CorrectionPreview['items'] = [];
  // One at a time, since each record may be large.
  for (const id of (await idsOf(request, context)).slice(0, PREVIEWED_CASES)) {
    const item = await engine.read('caseById', id);
    if (!item) continue;
    const found = needsOwnDecision(item) ? undefined : (await recordsToSend(engine, 'reprocess', [id])).get(id);
    const changes = (found && correct(engine, found, correction)?.changes) ?? [];
    items.push({ id, key: item.key, count: changes.length, changes: changes.slice(0, PREVIEWED_CHANGES) });
  }
  return { items };
}

export const correctionEndpoints = [
  endpoint('POST cases/correction', {
    summary: 'Say what a correction would change in the first of its cases. Nothing is changed.',
    access: full('clarification'),
    body: CORRECTION,
    handle: ({ body }, context) => preview(body, context),
  }),
  endpoint('POST cases/correct', {
    summary: 'Set a field in the records of many cases, reprocess them in growing waves, and halt when one fails again',
    access: full('clarification'),
    body: CORRECTION,
    async handle({ body }, context) {
      const correction = correctionOf(body, context);
      return startBulk('reprocess', await idsOf(body, context), body.note, context, { correction });
    },
  }),
];

// A map that is still being written, tried on one record through the evaluator of live traffic.
import { listFields } from '../../document/fields/outline';
import { similarField } from '../../document/fields/similar-field';
import type { Subject } from '../../document/fields/field';
import type { CompileExpression } from '../../mapping/compile-field';
import type { LookUp } from '../../mapping/evaluation';
import type { Lack } from '../../mapping/lacks';
import { Mapping } from '../../mapping/mapping';
import { FieldMistake } from '../../mapping/mistake';
import { sourceOutline } from '../../mapping/propose/source-outline';
import { readSource } from '../../mapping/source/read-source';
import { SourceField } from '../../mapping/source/source-field';
import type { MapPreviewView } from '../../model/api/views/mapping';
import { isFieldList } from '../../model/config/map-fields';
import { isBlank } from '../../model/config/node-settings';
import {
  describe,
  problem,
  ProblemError,
  unlessProblem,
  type Language,
  type Problem,
} from '../../model/problems/problem';

export interface MapTrial {
  settings: Record<string, unknown>;
  msg: Record<string, unknown>;
  headers: Subject['headers'];
  compileExpression: CompileExpression;
  lookUp: LookUp;
}

type Report = (field: number, kind: MapPreviewView['findings'][number]['kind'], cause: Problem) => void;

/** Leaves out each field that has a mistake, so that the others still show. */
function compileRest({ settings, compileExpression }: MapTrial, report: Report): Mapping {
  const fields = isFieldList(settings.fields) ? [...settings.fields] : undefined;
  for (;;) {
    try {
      return new Mapping({ ...settings, fields: fields ?? settings.fields }, compileExpression);
    } catch (error) {
      if (!(error instanceof FieldMistake) || !fields) throw error;
      report(error.index, 'mistake', error.mistake);
      fields[error.index] = {};
    }
  }
}

/** The form shows it in the field's row, so the target's name is left out unless items are named with it. */
function explained({ problem: lack }: Lack, subject: Subject, known: Set<string>): Problem {
  const [cause = lack] = lack.because ?? [];
  const shown = lack.code === 'map-for' ? cause : lack;
  const field = String(cause.params?.field);
  if (!['map-no-value', 'map-no-list'].includes(cause.code) || known.has(field)) return shown;
  const similar = unlessProblem(() => similarField(new SourceField(field).field, subject));
  if (!similar || similar === field) return shown;
  return { ...shown, because: [...(shown.because ?? []), problem('flow', 'map-similar-field', { field: similar })] };
}

function propertyFields({ payload: _payload, ...properties }: MapTrial['msg']): MapPreviewView['sourceFields'] {
  return listFields({ kind: 'json', value: properties }).map(({ field, example }) => ({
    field: `msg:${field}`,
    example,
  }));
}

export async function previewMap(trial: MapTrial, language: Language): Promise<MapPreviewView> {
  const { msg, headers, lookUp } = trial;
  const view: MapPreviewView = { result: null, findings: [], sourceFields: [] };
  const report: Report = (field, kind, cause) =>
    void view.findings.push({ field, kind, message: describe(cause, language) });
  const attempt = async <Value>(work: () => Value | Promise<Value>): Promise<Value | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      if (error.code !== 'map-without-fields') view.error ??= describe(error.problem, language);
      return undefined;
    }
  };
  const isEmpty = Object.values(msg).every(isBlank);
  const document = isEmpty ? undefined : await attempt(() => readSource(msg.payload));
  const mapping = await attempt(() => compileRest(trial, report));
  if (!document) return view;
  view.sourceFields = [...sourceOutline(document), ...propertyFields(msg)];
  const mapped = mapping && (await attempt(() => mapping.apply(msg, headers, lookUp)));
  if (!mapping || !mapped) return view;
  const known = new Set(view.sourceFields.map(({ field }) => field));
  for (const lack of mapped.lacks) report(lack.field, 'lack', explained(lack, { document, headers, msg }, known));
  for (const { table, key, fields } of mapped.missing)
    for (const field of fields) report(field, 'entry', problem('data', 'map-entry-missing', { table, key }));
  const { result } = mapped;
  return { ...view, result: mapping.format === 'json' ? JSON.stringify(result, null, 2) : (result as string) };
}

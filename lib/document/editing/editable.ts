// Opens a record for editing field by field. The browser bundles this folder, so it imports nothing of Node.js.
import { ProblemError } from '../../model/problems/problem';
import type { FieldChange } from '../../model/records/field-change';
import { editableJson } from './json';
import { idOf, valuesIn, type EditableRecord } from './parts';
import { editableXml } from './xml';

/** Returns undefined for a text that has no fields, or is broken. */
export function editableRecord(text: string, format: string): EditableRecord | undefined {
  try {
    return format === 'json' ? editableJson(text) : format === 'xml' ? editableXml(text) : undefined;
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

export function changesBetween(original: EditableRecord, edited: EditableRecord): FieldChange[] {
  const left = new Map(valuesIn(original.root).map((field) => [idOf(field.path), field]));
  const changes: FieldChange[] = [];
  for (const { path, value: after } of valuesIn(edited.root)) {
    const id = idOf(path);
    const before = left.get(id)?.value;
    left.delete(id);
    if (before !== after) changes.push({ path, before, after });
  }
  return [...changes, ...[...left.values()].map(({ path, value }) => ({ path, before: value, after: undefined }))];
}

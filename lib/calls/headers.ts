import type { Subject } from '../document/fields/field';
import { readHeaderName } from '../model/config/call-settings';
import { isBlank } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import { Template } from './template';

const VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;

export const USUAL_HEADERS = {
  accept: 'application/json, */*;q=0.8',
  'accept-encoding': 'gzip, br',
  'user-agent': 'node-red-contrib-dispatch',
};

export function checkHeaderValue(name: string, value: string, node: string): string {
  if (VALUE.test(value)) return value;
  throw new ProblemError(problem('data', 'header-value-invalid', { name, node }));
}

export type HeaderTemplates = [name: string, value: Template][];

/** `saved` lists `{name, value}`. Empty rows are left out. */
export function readHeaders(saved: unknown): HeaderTemplates {
  const rows = (isBlank(saved) ? [] : [saved].flat()) as ({ name?: unknown; value?: string | number } | null)[];
  return rows.flatMap((row): HeaderTemplates =>
    row && isBlank(row.name) && isBlank(row.value)
      ? []
      : [[readHeaderName(row?.name ?? ''), new Template(String(row?.value ?? '').trim())]],
  );
}

export function fillHeaders(templates: HeaderTemplates, subject: () => Subject, node: string): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of templates) headers[name] = checkHeaderValue(name, value.fill(subject, node), node);
  return headers;
}

// Each Node-RED project has a store of its own. The configured store belongs to one of them, and the others lie beside it.
import { sql } from 'kysely';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { format, parse } from 'node:path';
import type { Database } from './database';
import { isPostgresUrl, readAddress } from './postgres/connection/address';
import * as mappings from './unit-of-work/mappings';
import { UnitOfWork } from './unit-of-work/unit-of-work';

/** The longest schema name that pg-boss takes. */
const LONGEST_SCHEMA = 50;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** The digest keeps apart names that differ only in case or in punctuation. */
function suffixOf(project: string): string {
  const readable = project.toLowerCase().replace(/[^a-z\d]+/g, '_');
  return `${readable.slice(0, 20)}_${digestOf(project)}`;
}

function schemaBeside(url: string, project: string): string {
  const { schema } = readAddress(url);
  const suffix = suffixOf(project);
  const room = LONGEST_SCHEMA - suffix.length - 1;
  return `${schema.length > room ? schema.slice(0, room - 8) + digestOf(schema) : schema}_${suffix}`;
}

/** Where a project has its store if the configured one is another's. */
export function locationBeside(configured: string, project: string): string {
  if (!isPostgresUrl(configured)) {
    const { dir, name, ext } = parse(configured);
    return format({ dir, name: `${name}_${suffixOf(project)}`, ext });
  }
  const start = configured.includes('?') ? configured.indexOf('?') : configured.length;
  const others = configured
    .slice(start + 1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has('schema'));
  return `${configured.slice(0, start)}?${[...others, `schema=${schemaBeside(configured, project)}`].join('&')}`;
}

/** `open` gives the configured store. A file is found without it, since another process may have that one locked. */
export async function hasStoreBeside(
  configured: string,
  project: string,
  open: () => Promise<Database>,
): Promise<boolean> {
  if (!isPostgresUrl(configured)) return existsSync(locationBeside(configured, project));
  const query = sql`select from pg_namespace where nspname = ${schemaBeside(configured, project)}`;
  return (await query.execute((await open()).sql)).rows.length > 0;
}

export async function ownerOf(database: Database): Promise<string | undefined> {
  const row = await database.sql.selectFrom('totals').selectAll().executeTakeFirst();
  return row && mappings.totals.fromRow(row).project;
}

/** Gives the store to the project unless another has it. Returns the owner. */
export function claimStore(database: Database, project: string): Promise<string> {
  return UnitOfWork.write(database, ({ totals }) => Promise.resolve((totals.project ??= project)));
}

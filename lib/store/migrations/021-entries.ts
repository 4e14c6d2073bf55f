// Tables of keys and values, their trail, and the entries that operations lack.
import { sql, type Kysely } from 'kysely';
import type { Dialect } from '../database';

export async function createEntries(tx: Kysely<unknown>, { idType, clustered }: Dialect): Promise<void> {
  for (const statement of [
    `create table "tableStates" (id text primary key, state text not null)`,
    `create table entries (
      "tableName" text not null, key text not null, value text not null, "keyTerm" text not null,
      "valueTerm" text not null, route text, revision ${idType} not null, "changedAt" ${idType} not null,
      "changedBy" text, primary key ("tableName", key)) ${clustered}`,
    `create index "entries_by_keyTerm" on entries ("keyTerm")`,
    `create index "entries_by_valueTerm" on entries ("valueTerm") where route is not null`,
    `create table "entryChanges" (
      "tableName" text not null, revision ${idType} not null, key text not null, "keyTerm" text not null,
      before text, value text, source text not null, operation ${idType}, note text,
      "changedAt" ${idType} not null, "changedBy" text, primary key ("tableName", revision)) ${clustered}`,
    `create index "entryChanges_by_keyTerm" on "entryChanges" ("keyTerm", "tableName", revision)`,
    `create index "entryChanges_by_operation" on "entryChanges" (operation) where operation is not null`,
    `create table lacks (
      operation ${idType} not null, "tableName" text not null, key text not null, "keyTerm" text not null,
      route text not null, primary key (operation, "tableName", key)) ${clustered}`,
    `create index "lacks_by_keyTerm" on lacks ("keyTerm")`,
  ]) {
    await sql.raw(statement).execute(tx);
  }
}

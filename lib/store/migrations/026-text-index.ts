// The text index, which starts empty and is filled in the background, and the counts and indexes of Clarification's lists.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

/** On both databases, `"textIndex"(grams)` gives the `rowid` of each block that has all of those grams. */
const TEXT_INDEX = {
  sqlite: [
    `create table "textBlocks" (id integer primary key, grams text not null)`,
    `create virtual table "textIndex" using fts5
      (grams, content = 'textBlocks', content_rowid = id, tokenize = ascii, detail = none, columnsize = 0)`,
    // Otherwise a deletion would only be noted. With small pages it takes a third of the time.
    `insert into "textIndex" ("textIndex", rank) values ('secure-delete', 1)`,
    `insert into "textIndex" ("textIndex", rank) values ('pgsz', 1000)`,
    `create trigger "textBlocks_insert" after insert on "textBlocks" begin
      insert into "textIndex" (rowid, grams) values (new.id, new.grams); end`,
    `create trigger "textBlocks_delete" after delete on "textBlocks" begin
      insert into "textIndex" ("textIndex", rowid, grams) values ('delete', old.id, old.grams); end`,
    // An update only cuts grams off the end. FTS5 counts a row less for each deletion, so an empty one is added first.
    `create trigger "textBlocks_cut" after update on "textBlocks" begin
      insert into "textIndex" (rowid, grams) values (old.id, '');
      insert into "textIndex" ("textIndex", rowid, grams)
        values ('delete', old.id, substr(old.grams, length(new.grams) + 1)); end`,
  ],
  postgres: [
    `create table "textBlocks" (id bigint primary key, grams text collate "C" not null)`,
    // Every search would read the list of pending entries, and one commit would have to insert them all.
    `create index "textBlocks_by_grams" on "textBlocks" using gin (string_to_array(grams, ' ')) with (fastupdate = off)`,
    `alter index "textBlocks_by_grams" alter column 1 set statistics 0`,
    // The planner takes the table for small, since it does not count values that are stored out of line.
    `create function "textIndex" (text) returns table (rowid bigint) language sql stable set enable_seqscan = off
      as $$ select id from "textBlocks" where string_to_array(grams, ' ') @> string_to_array($1, ' ') $$`,
  ],
};

const PILE = `("causeGroup" || '\n' || route || '\n' || coalesce(owner, ''))`;

export async function createTextIndex(tx: Sql, { name, idType, clustered }: Dialect): Promise<void> {
  const statements = [
    ...TEXT_INDEX[name],
    `create table "staleBlocks" (block ${idType} not null, route text not null, removals ${idType} not null,
      "changedAt" ${idType} not null, primary key (block, route)) ${clustered}`,

    `create table piles (id text primary key, "causeGroup" text not null, route text not null, owner text,
      count ${idType} not null) ${clustered}`,
    `create index piles_empty on piles (id) where count = 0`,
    `insert into piles select ${PILE}, "causeGroup", route, max(owner), count(*) from cases where status = 'open'
      group by 1, 2, 3`,
    `create index cases_by_pile on cases (${PILE}, id) where (status || '') = 'open'`,

    `drop index "cases_by_causeGroup"`,
    `drop index cases_by_owner`,
    `create index "cases_by_causeGroup" on cases ("causeGroup", status, id)`,
    `create index cases_by_owner on cases (owner, status, id) where owner is not null`,
    `create index cases_by_route on cases (route, status, id)`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(tx);
}

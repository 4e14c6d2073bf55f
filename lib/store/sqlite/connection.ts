// Gives `node:sqlite` the shape that Kysely's SQLite dialect expects.
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import { withRunner } from '../bulk';
import type { Sql, Tables } from '../tables';

const KEPT_STATEMENTS = 1000;

function prepare(file: DatabaseSync, text: string): SqliteStatement {
  const statement = file.prepare(text);
  return {
    reader: /^\s*(select|with|pragma|explain)\b|\breturning\b/i.test(text),
    all: (parameters) => statement.all(...(parameters as SQLInputValue[])),
    run: (parameters) => statement.run(...(parameters as SQLInputValue[])),
    iterate: (parameters) => statement.iterate(...(parameters as SQLInputValue[])),
  };
}

export function connect(file: DatabaseSync): Sql {
  const statements = new Map<string, SqliteStatement>();
  const database = {
    prepare(text: string): SqliteStatement {
      let statement = statements.get(text);
      if (!statement) {
        if (statements.size === KEPT_STATEMENTS) statements.clear();
        statements.set(text, (statement = prepare(file, text)));
      }
      return statement;
    },
    close: (): void => undefined,
  };
  return withRunner(new Kysely<Tables>({ dialect: new SqliteDialect({ database }) }), ({ sql, parameters }) => {
    const statement = database.prepare(sql);
    if (statement.reader) return statement.all(parameters);
    statement.run(parameters);
    return [];
  });
}

import { resolve } from 'node:path';
import { problem, ProblemError } from '../model/problem';
import { isPostgresUrl } from '../store/postgres/address';

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
/** About a second. Some write 0 for “for ever”, and must not lose their History by it. */
const LEAST_RETENTION_DAYS = 0.00001;

export interface Settings {
  /** A file's absolute path, or a PostgreSQL URL. */
  database: string;
  /** Whether other instances may use the same database. */
  shared: boolean;
  retentionDays: number;
  maxMessageBytes: number;
  maxWaiting: number;
}

/** Reads a number as the editor or a settings file gives it. A missing or blank one takes its default. */
export function readNumber<Default>(name: string, given: unknown, fallback: Default, least = 0): number | Default {
  if (given === undefined || given === null || (typeof given === 'string' && given.trim() === '')) return fallback;
  // A comma before three digits could also group thousands, so it is not guessed at.
  const value = typeof given === 'string' ? Number(given.replace(/,(?!\d{3}\s*$)/, '.')) : given;
  if (typeof value === 'number' && Number.isFinite(value) && value >= least) return value;
  throw new ProblemError(problem('flow', 'invalid-number', { name, least, value: JSON.stringify(given) }));
}

export function readChoice<Choice extends string>(
  name: string,
  given: unknown,
  choices: readonly [Choice, ...Choice[]],
): Choice {
  if (given === undefined || given === null || given === '') return choices[0];
  const choice = choices.find((known) => known === given);
  if (choice) return choice;
  throw new ProblemError(
    problem('flow', 'invalid-choice', { name, choices: choices.join(', '), value: JSON.stringify(given) }),
  );
}

/** Reads the `dispatch` section of `settings.js`. */
export function readSettings(
  given: Record<string, unknown>,
  userDir: string,
  environment: NodeJS.ProcessEnv,
): Settings {
  const named = environment.DISPATCH_DATABASE?.trim() || given.database;
  const database = typeof named === 'string' && named ? named : 'dispatch.sqlite';
  const shared = isPostgresUrl(database);
  // Taken for a file name, a mistyped URL would quietly start an empty store and put its password into the log.
  if (!shared && /:\/\/|^postgres(ql)?:/i.test(database)) throw new ProblemError(problem('system', 'invalid-database'));
  return {
    database: shared ? database : resolve(userDir, database),
    shared,
    retentionDays: readNumber('dispatch.retentionDays', given.retentionDays, 30, LEAST_RETENTION_DAYS),
    maxMessageBytes: readNumber('dispatch.maxMessageBytes', given.maxMessageBytes, MAX_MESSAGE_BYTES, 1),
    maxWaiting: readNumber('dispatch.maxWaiting', given.maxWaiting, 1_000_000, 1),
  };
}

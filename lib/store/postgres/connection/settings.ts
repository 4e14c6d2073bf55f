// The settings on which our statements and pg-boss's rely, whatever the server, the role or another client has chosen.

/** A frozen instance keeps a transaction open for no longer than this, even if nobody may evict it. */
const IDLE_TRANSACTION_LIMIT = 10_000;

/** By name, with each value as `set` takes it. */
export type Settings = Record<string, string | number>;

const FIXED: Settings = {
  lock_timeout: 0,
  idle_in_transaction_session_timeout: IDLE_TRANSACTION_LIMIT,
  jit: 'off',
  // How a statement is read
  standard_conforming_strings: 'on',
  array_nulls: 'on',
  transform_null_equals: 'off',
  quote_all_identifiers: 'off',
  // How a value is written
  client_encoding: 'utf8',
  datestyle: 'iso, mdy',
  intervalstyle: 'postgres',
  timezone: 'utc',
  bytea_output: 'hex',
  extra_float_digits: 1,
};

/** These are the administrator's to choose, but not another client's. */
const AS_CONFIGURED = ['role', 'synchronous_commit', 'default_transaction_read_only', 'default_tablespace'];

/** `prepares` is for a connection on which the statements of a commit may stay prepared. */
export const settingsFor = (schema: string, statementTimeout: number, prepares: boolean): Settings => ({
  // It comes first, since another client's limit holds until then.
  statement_timeout: statementTimeout,
  // Unless they are named last, temporary tables hide ours.
  search_path: `"${schema}", pg_temp`,
  ...FIXED,
  // A prepared statement keeps its plan, which must not be one that suits only the empty table.
  ...(prepares && { enable_seqscan: 'off' }),
});

/** Acknowledged means stored, also on a server that is set to confirm a commit before it is on disk. */
const waitForDisk = (local: boolean): string =>
  `select set_config('synchronous_commit', 'on', ${local}) where current_setting('synchronous_commit') = 'off'`;

/** Statements whose effect ends with the transaction. */
export const forTransaction = (settings: Settings): string =>
  [
    ...Object.entries(settings).map(([name, value]) => `set local ${name} to ${value}`),
    ...AS_CONFIGURED.map((name) => `set local ${name} to default`),
    `select set_config('transaction_read_only', 'on', true) where current_setting('default_transaction_read_only')::bool`,
    waitForDisk(true),
  ].join('; ');

/** Follows `forTransaction`, and makes its values last for the session if `condition` is true. */
export const forSession = (settings: Settings, condition: string): string =>
  `select set_config(name, current_setting(name), false)
    from unnest(array['${Object.keys(settings).join("', '")}']) name where ${condition};
  select set_config('default_transaction_isolation', 'read committed', false) where ${condition};
  set local synchronous_commit to default;
  ${waitForDisk(false)} and ${condition}`;

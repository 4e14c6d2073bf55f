// Tells the errors for which the server is at fault from those of one statement.
import { DatabaseError } from 'pg';
import { messageOf, problem, ProblemError, type Problem } from '../../../model/problems/problem';

/** SQLSTATEs of a server that is gone, read-only, out of room or busy, or that denies this role. */
const UNUSABLE = /^(08|25006|25P03|28|3[DF]|40|42501|5[3578]|XX)/;
/** PgBouncer has one SQLSTATE for all its refusals. */
const STATEMENT_POOLING = /statement pooling mode/;

/** PostgreSQL cannot be used for now, whatever the statement. */
export class Unreachable extends Error {
  readonly code: string | undefined;
  readonly problem: Problem;

  constructor(cause: unknown) {
    // A host with several addresses fails with one error for each, and no message of its own.
    super(messageOf(cause instanceof AggregateError ? cause.errors[0] : cause));
    this.code = cause instanceof DatabaseError ? cause.code : undefined;
    if (cause instanceof ProblemError || cause instanceof Unreachable) this.problem = cause.problem;
    else if (STATEMENT_POOLING.test(this.message)) this.problem = problem('system', 'store-statement-pooling');
    else this.problem = problem('system', 'store-away', { detail: this.message });
  }
}

/** A standby refuses `begin read write` under a general SQLSTATE, so the routine that does it is the only sign. */
export const isStatementsFault = (error: unknown): boolean =>
  error instanceof DatabaseError && !UNUSABLE.test(error.code ?? '') && error.routine !== 'check_transaction_read_only';

import type { Field } from '../document/field';
import type { Arrival } from '../model/arrivals';
import { problem, type Problem } from '../model/problem';
import {
  asCase,
  identifier,
  Intake,
  optionalField,
  problemOrThrow,
  subjectOf,
  type CheckedItem,
  type Incoming,
  type IntakeSettings,
  type Judgement,
  type Planner,
} from './intake';

export class RoutePlanner implements Planner {
  readonly intake: Intake;
  readonly keyed: boolean;
  private readonly key: Field | undefined;

  /** Throws if the settings are invalid. With `refusal`, every record becomes a case with that cause. */
  constructor(
    route: string,
    settings: IntakeSettings,
    maxMessageBytes: number,
    private readonly refusal?: Problem,
  ) {
    this.intake = new Intake(route, settings, maxMessageBytes);
    this.key = optionalField(settings.key);
    this.keyed = this.key !== undefined;
  }

  plan(incoming: Incoming): Arrival[] {
    return this.intake.plan(incoming, (record) => this.judge(record));
  }

  /** A record with a problem keeps its key, so that its case can be found by it and later records of the key wait. */
  private judge({ item, problem: own }: CheckedItem): Judgement {
    const cause = this.refusal ?? own;
    if (!this.key) return cause ? asCase(cause) : { status: 'queued' };
    let key: string | undefined;
    try {
      key = identifier(this.key, subjectOf(item));
    } catch (error) {
      return asCase(problemOrThrow(error));
    }
    if (key === undefined) return asCase(cause ?? problem('data', 'missing-key', { field: this.key.text }));
    return cause ? { key, ...asCase(cause) } : { key, status: 'queued' };
  }
}

import type { Subject } from '../document/fields/field';
import { Censor } from '../masking/censor';
import { secretsIn, secretsOfRecord } from '../masking/collect';
import { withoutQuotes } from '../masking/quotes';
import { isObject } from '../model/objects';
import type { Arrival } from '../model/protocol/arrivals';
import type { StoredRecord } from '../model/records/record';
import { isCredential, isSecretParameter } from '../model/records/secrets';
import { isForeignTo } from '../model/records/teams';

type Live = Omit<Subject, 'document'>;
type Message = { record: StoredRecord; live?: Live };

/** Rules read the live message, which still has the credentials that its record lacks. */
export function credentialsOf({ headers, msg }: Live): string[] {
  const { query, params } = isObject(msg.req) ? msg.req : {};
  return [
    ...secretsIn({ headers }),
    ...secretsIn({ headers: msg.headers }),
    ...secretsIn(query, isSecretParameter),
    ...secretsIn(params, isCredential),
  ];
}

export const secretsOf = ({ record, live }: Message): string[] => [
  ...secretsOfRecord(record),
  ...(live ? credentialsOf(live) : []),
];

/** Every arrival passes here on its way to the store. */
export function withMaskedCause(arrival: Arrival, message: Message, team: string | undefined): Arrival {
  if (!arrival.cause) return arrival;
  const censor = new Censor(() => secretsOf(message));
  const cause = censor.cause(arrival.cause);
  return { ...arrival, cause: isForeignTo(message.record.teams, team) ? withoutQuotes(cause) : cause };
}

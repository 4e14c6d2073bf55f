import type { Subject } from '../document/field';
import { Censor } from '../masking/censor';
import { secretsIn, secretsOfRecord } from '../masking/collect';
import type { Arrival } from '../model/arrivals';
import { isObject } from '../model/objects';
import { isCredential, isSecretParameter } from '../model/secrets';
import type { StoredRecord } from '../model/work';

type Live = Omit<Subject, 'document'>;

/** Rules read the live message, which still has the credentials that its record lacks. */
function credentialsOf({ headers, msg }: Live): string[] {
  const { query, params } = isObject(msg.req) ? msg.req : {};
  return [
    ...secretsIn({ headers }),
    ...secretsIn({ headers: msg.headers }),
    ...secretsIn(query, isSecretParameter),
    ...secretsIn(params, isCredential),
  ];
}

/** Every arrival passes here on its way to the store. */
export function withMaskedCause(arrival: Arrival, { record, live }: { record: StoredRecord; live?: Live }): Arrival {
  if (!arrival.cause) return arrival;
  const censor = new Censor(() => [...secretsOfRecord(record), ...(live ? credentialsOf(live) : [])]);
  return { ...arrival, cause: censor.cause(arrival.cause) };
}

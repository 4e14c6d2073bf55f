import { Type } from '@sinclair/typebox';
import { payloadOf, readDocument } from '../../document/document';
import { about, ANY, COUNT, shape } from '../../model/api/json-schema';
import { isBlank } from '../../model/config/node-settings';
import { encode } from '../../store/encoding';
import { full } from '../access';
import { actorOf } from '../actor';
import { endpoint } from '../endpoint';
import { NOTE } from '../filters/parameters';
import { operationView } from '../views/operations';
import { wordingOf } from '../views/wording';

const SEEN = {
  attempts: Type.Optional(about('Its `attempts` as they were seen. If it has moved on since, nothing is done.', COUNT)),
  note: NOTE,
};

export const waitEndpoints = [
  endpoint('POST operations/:id/cancel', {
    summary: 'End a record that is queued or waits, as skipped',
    access: full('history'),
    body: shape(SEEN),
    async handle({ params: { id }, body: { attempts, note } }, context) {
      const operation = await context.services.engine.commit('cancel', { id, attempts, actor: actorOf(context, note) });
      return operationView(operation, await wordingOf(context));
    },
  }),
  endpoint('POST operations/:id/release', {
    summary: 'Let a record that waits for a time or a signal go on now',
    access: full('history'),
    body: shape({ ...SEEN, signal: Type.Optional(about('What the flow gets as `msg.signal`', ANY)) }),
    async handle({ params: { id }, body: { attempts, note, signal } }, context) {
      const operation = await context.services.engine.commit('release', {
        id,
        attempts,
        actor: actorOf(context, note),
        signal: isBlank(signal) ? undefined : encode(payloadOf(readDocument(signal))),
      });
      return operationView(operation, await wordingOf(context));
    },
  }),
];

// The fields that a route's pick lists offer before any real message has come.
import { testsOf, type DispatchNode } from '../../dispatch/editor/node';
import { lookupIn } from '../../dispatch/editor/testing/lookup';
import { messageIn, savedTextsOf } from '../../dispatch/editor/testing/message-texts';
import { draftFlows } from '../../editor/canvas/flows';
import { feedersOf } from '../../editor/canvas/wiring';
import type { CanvasNode } from '../../editor/red';
import { lastRecordFields, payloadFields, payloadText, prefixedFields, type FieldChoice } from '../../editor/samples';

const MOST_TRIED = 10;

/** Of the first test message that reaches the route, as it arrives there, or else of the first record of any. */
async function fieldsFrom(dispatch: DispatchNode, route: CanvasNode): Promise<FieldChoice[]> {
  const messages = [messageIn(savedTextsOf(dispatch)), ...testsOf(dispatch)]
    .filter(({ payload }) => payload)
    .slice(0, MOST_TRIED);
  const lookup = lookupIn(draftFlows(), dispatch);
  const isRoute = ({ id }: { id: string }): boolean => id === route.id || id.endsWith(`-${route.id}`);
  const tried = await Promise.all(
    messages.map(async (message) => {
      const view = await lookup(message).catch(() => undefined);
      return { message, view, result: view?.results.find(({ destinations }) => destinations.some(isRoute)) };
    }),
  );
  const best = tried.find(({ result }) => result) ?? tried[0];
  if (!best) return [];
  const { message, view, result } = best;
  const fields = await payloadFields(payloadText(result?.payload ?? view?.payload ?? message.payload));
  return [
    ...fields,
    ...prefixedFields('header', message.headers),
    ...prefixedFields('msg', { ...message.msg, ...result?.msg }),
  ];
}

/** Those of the route's last real message, and of the test messages of the dispatches that feed it. */
export function sampleFields(route: CanvasNode): () => FieldChoice[] {
  const real = lastRecordFields(route.id);
  const tested: FieldChoice[] = [];
  // They are a convenience, so a failure leaves none.
  for (const dispatch of feedersOf(route, 'dispatch'))
    fieldsFrom(dispatch, route).then(
      (fields) => tested.push(...fields),
      () => undefined,
    );
  return () => [...new Map([...tested, ...real()].map((choice) => [choice.field, choice])).values()];
}

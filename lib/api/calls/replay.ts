import { replay, REPLAYED, type Replayed } from '../../engine/snapshots/replay';
import type { Trial } from '../../engine/snapshots/trial';
import { ProblemError } from '../../model/problem';
import type { ReplayRequest, ReplayView } from '../../model/snapshot-views';
import type { ConfiguredNode } from '../../model/snapshots';
import { call, type Context, type Services } from '../call';
import { deployedDispatches, trialOf } from '../draft-input';
import { about, ANY, COUNT, FLAG, ID, listOf, NAME, OBJECT, orNull, shape, TEXT } from '../schema';

const MOST_REPLAYED = 100_000;
const MOVE = { from: orNull(TEXT), to: orNull(TEXT) };
const FURTHER = { alsoFrom: listOf(TEXT), alsoTo: listOf(TEXT) };

function everyMatch(services: Services, deployed: ConfiguredNode): Trial | undefined {
  try {
    // What has an output was cut and checked when it arrived, perhaps under other settings.
    const trial = trialOf(services, deployed, { settings: { each: '', schema: '', deliveryId: '' } });
    return trial.all ? trial : undefined;
  } catch (error) {
    // The draft may be the very one that mends a mistake in the deployed rules.
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

async function run(request: ReplayRequest, { services }: Context): Promise<ReplayView> {
  const deployed = deployedDispatches(services, request.node);
  const dispatches = deployed.map((node): Replayed => ({
    route: node.id,
    draft: trialOf(services, node, request),
    active: everyMatch(services, node),
  }));
  const forwards = deployed.some(({ settings }) => settings.mode === 'forward');
  return { ...(await replay(services.engine, dispatches, request.limit)), forwards };
}

export const replayCalls = [
  call({
    method: 'POST',
    path: 'replay',
    summary: 'Run rules over the last messages that a dispatch stored. Nothing is sent.',
    access: [['flows.write', 'dispatch.history.read']],
    input: {
      node: about('The id of a deployed dispatch node', NAME),
      rules: about('The rules to try', ANY),
      settings: about('Other properties of the node to try, such as `match` or `schema`', OBJECT),
      unwired: about('The outputs that would have no wire', listOf(TEXT)),
      limit: about(`How many messages: ${REPLAYED} unless given`, { ...ID, maximum: MOST_REPLAYED }),
    },
    required: ['node', 'rules'],
    answer: shape({
      checked: COUNT,
      changed: listOf(shape({ operation: ID, ...MOVE }, FURTHER)),
      moves: listOf(shape({ ...MOVE, count: COUNT }, FURTHER)),
      openCases: COUNT,
      cleared: about('The operations of the open cases that Reprocess would then send on', listOf(ID)),
      neverHit: listOf(shape({ id: TEXT, to: TEXT }, { name: TEXT })),
      unstored: about('Credential headers that the rules read, and that are never stored', listOf(TEXT)),
      forwards: about('The dispatch only forwards, and so has stored only what it could not forward', FLAG),
    }),
    handle: run,
  }),
];

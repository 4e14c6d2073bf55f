import { ProblemError } from '../../model/problem';
import { REPLAY_REQUEST, type ReplayRequest, type ReplayView } from '../../model/snapshot-views';
import type { ConfiguredNode } from '../../model/snapshots';
import { replay, type Replayed } from '../../snapshots/replay';
import type { Trial } from '../../snapshots/trial';
import type { Context, Services } from '../context';
import { deployedDispatches, trialOf } from '../draft-input';
import { endpoint } from '../endpoint';

/** The deployed rules, if the dispatch sends to every match. */
function everyMatch(services: Services, deployed: ConfiguredNode): Trial | undefined {
  try {
    // A message that has an output was split and validated when it arrived, perhaps under other settings.
    const trial = trialOf(services, deployed, { settings: { each: '', schema: '', deliveryId: '' } });
    return trial.all ? trial : undefined;
  } catch (error) {
    // The deployed rules may be invalid, and the draft their fix.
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

export const replayEndpoints = [
  endpoint('POST replay', {
    summary: 'Run rules over the last messages that a dispatch stored. Nothing is sent.',
    access: [['flows.write', 'dispatch.history.read']],
    body: REPLAY_REQUEST,
    handle: ({ body }, context) => run(body, context),
  }),
];

import { Connection } from '../../calls/connection';
import {
  DEFAULT_FLOW_REPLAY_LIMIT,
  FLOW_REPLAY_REQUEST,
  REPLAY_REQUEST,
  type FlowReplayRequest,
  type FlowReplayView,
  type ReplayRequest,
  type ReplayView,
} from '../../model/api/views/snapshots';
import { outputsOf } from '../../model/config/rules';
import type { Configuration, ConfiguredNode } from '../../model/config/snapshots';
import { problem, ProblemError } from '../../model/problems/problem';
import { replay } from '../../snapshots/replay';
import type { TrialSetting } from '../../snapshots/trial';
import { ConfigurationWords } from '../../snapshots/words';
import { replayFlow } from '../../testing/replay';
import { namesOf, namesOfReplaced } from '../../testing/report';
import { SandboxProcess } from '../../testing/sandbox-process';
import { newSealKey } from '../../testing/seal';
import { lookUp } from '../../tables/look-up';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { dispatchesIn, replayedOf } from '../trials/draft-input';
import { casesView, causeInWords } from '../views/cases/causes';

function draftOf(node: ConfiguredNode, nodes: Configuration, request: ReplayRequest): Omit<TrialSetting, 'resolve'> {
  const { flows, rules, unwired = [] } = request;
  const settings = { ...node.settings, ...request.settings, ...(rules !== undefined && { rules }) };
  const dispatch = { ...node, settings };
  if (flows) return { dispatch, nodes };
  const known = node.rules ? outputsOf(node.rules).length : Infinity;
  const tried = Array.isArray(rules) ? [...new Set(rules.map((rule: { to?: unknown } | null) => rule?.to))] : [];
  const isUnwired = (output: unknown): boolean => unwired.some((each) => each === output);
  // The port after the last output may be that of the receipt.
  const ports = node.ports.filter(({ port, output }) => port < known && !isUnwired(tried[port] ?? output));
  return { dispatch: { ...dispatch, ports }, nodes, isUnknown: (port, output) => port >= known && !isUnwired(output) };
}

async function run(request: ReplayRequest, { services, language }: Context): Promise<ReplayView> {
  const deployed = dispatchesIn(services.configuration, request.node);
  if (deployed.length === 0) throw new ProblemError(problem('data', 'dispatch-not-found', { id: request.node }));
  const nodes = request.flows ? services.configurationOf(request.flows) : services.configuration;
  const drafted = dispatchesIn(nodes, request.node).filter(({ id }) => deployed.some((node) => node.id === id));
  if (drafted.length === 0) throw new ProblemError(problem('data', 'dispatch-not-in-draft'));
  const dispatches = drafted.map((node) => replayedOf(services, draftOf(node, nodes, request)));
  const { newCases, unjudged, stalls, ...found } = await replay(services.engine, dispatches, request.limit);
  const words = new ConfigurationWords(language);
  const caveats = [
    ...[...unjudged].map(([name, count]) => words.say('setting-unjudged', { setting: words.settingName(name), count })),
    ...new Set(stalls.map((cause) => causeInWords(cause, language))),
  ];
  return {
    ...found,
    caveats,
    newCases: newCases.map((group) => casesView(group, language)),
    forwards: deployed.some(({ settings }) => settings.mode === 'forward'),
  };
}

/** A sandbox lasts no longer than its request. */
async function runFlow(request: FlowReplayRequest, { services, language, whenLeft }: Context): Promise<FlowReplayView> {
  const { flows, node, limit = DEFAULT_FLOW_REPLAY_LIMIT, allowModules = false } = request;
  const { engine, api, configuration } = services;
  const named = configuration.filter(({ id, canvas }) => node === undefined || [id, canvas.id].includes(node));
  const routes = named.map(({ id }) => id).filter((id) => engine.routes.has(id));
  if (node !== undefined && routes.length === 0)
    throw new ProblemError(problem('data', 'dispatch-not-found', { id: node }));
  if (api.sandbox?.isOpen) throw new ProblemError(problem('data', 'replay-under-way'));
  const { script, installation, flows: activeFlows, isTimed } = services.sandboxSource();
  const open = (): SandboxProcess => new SandboxProcess(script, (wanted) => lookUp(engine, wanted));
  const draft = (api.sandbox = open());
  const setup = { installation, language, sealKey: newSealKey(), isInBackground: true };
  let second: SandboxProcess | undefined;
  let starting: Promise<SandboxProcess | undefined> | undefined;
  // Leave to run modules was given for the draft alone.
  const active = (): Promise<SandboxProcess | undefined> =>
    (starting ??= (second = open()).start({ ...setup, flows: activeFlows, allowModules: false }).then(
      () => second,
      () => undefined,
    ));
  const secrets = [...services.connections.values()].flatMap(({ connection }) =>
    connection instanceof Connection ? connection.secrets : [],
  );
  const close = (): Promise<unknown> => Promise.all([draft.close(), second?.close()]);
  whenLeft?.(() => void close().catch(() => undefined));
  try {
    const started = await draft.start({ ...setup, flows, allowModules });
    const findings = await replayFlow(
      engine,
      { draft, active, isTimed, secrets },
      { routes, withChildren: node !== undefined, limit },
      language,
    );
    const [replaced, withModules] = [namesOfReplaced(started.replaced), namesOf(started.withModules)];
    return { ...findings, replaced, withModules, errors: [...new Set(started.errors)] };
  } finally {
    await close();
  }
}

export const replayEndpoints = [
  endpoint('POST replay', {
    summary: 'Run flows or rules over the last messages that a dispatch stored. Nothing is sent.',
    access: [['flows.write', 'dispatch.history.read']],
    body: REPLAY_REQUEST,
    handle: ({ body }, context) => run(body, context),
  }),
  endpoint('POST replay/flow', {
    summary: 'Run flows on the last records, through maps, Functions, calls and steps. Nothing is sent.',
    access: [['flows.write', 'dispatch.history.read']],
    body: FLOW_REPLAY_REQUEST,
    handle: ({ body }, context) => runFlow(body, context),
  }),
];

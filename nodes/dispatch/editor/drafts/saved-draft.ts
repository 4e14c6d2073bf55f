// Saves this editor's edits on the server as they are made, also those in a panel that is still open.
import {
  areSameTests,
  isSameNode,
  SAMPLE_PROPERTIES,
  type Configuration,
} from '../../../../lib/model/config/snapshots';
import { messageOf } from '../../../../lib/model/problems/problem';
import { callApi } from '../../../editor/api';
import { draftFlows, type FlowEntry } from '../../../editor/canvas/flows';
import { element } from '../../../editor/controls/controls';
import { RED } from '../../../editor/red';
import { onWiringChange } from '../../../editor/validation/markers';
import { configurationOf } from '../../../runtime/wiring/configuration';
import { text } from '../node';
import { panelFlows } from '../panel-flows';
import { onAnyChange, type PanelState } from '../state';

const TYPING_PAUSE = 300;
/** Equals no state, so that the next one is sent. */
const UNKNOWN = '?';

/** Names this page, so that it never takes away what an earlier or another one has saved. */
const editor = RED.nodes.id();
/** The nodes whose earlier edits this page has restored. Those edits end with its next deploy. */
const adopted = new Set<string>();
const configurations = new WeakMap<object, Configuration>();
let panel: PanelState | undefined;
let timer: number | undefined;
/** Empty while the server has nothing from this page. */
let lastSent = '';
let failing = false;
let queue = Promise.resolve();

export const mayKeepDraft = (): boolean => ['flows.read', 'flows.write'].every((each) => RED.user.hasPermission(each));

export function adoptEdits(ids: string[]): void {
  for (const id of ids) adopted.add(id);
}

/** That of the flows which this page has loaded, or last deployed. */
function loadedConfiguration(): Configuration {
  const flows = RED.nodes.originalFlow() ?? [];
  const configuration = configurations.get(flows) ?? configurationOf(flows);
  configurations.set(flows, configuration);
  return configuration;
}

/** Node-RED does not mark a node whose wires have changed, so the configurations are compared. */
function editedIn(draft: Configuration): string[] {
  const both = Map.groupBy([...loadedConfiguration(), ...draft], ({ id }) => id);
  return [
    ...new Set([...both.values()].flatMap(([one, other]) => (one && !isSameNode(one, other) ? one.canvas.id : []))),
  ];
}

function withOtherTests(flows: FlowEntry[]): string[] {
  const loaded = new Map((RED.nodes.originalFlow() ?? []).map((entry) => [entry.id, entry.tests]));
  return flows.flatMap(({ id, type, tests }) =>
    type === 'dispatch' && !areSameTests(tests, loaded.get(id)) ? id : [],
  );
}

/** One call at a time, so that an older state cannot overtake a newer one. */
function send(call: 'draft' | 'draft/discard', body: object): void {
  queue = queue
    .then(() => callApi(call, body))
    .then(
      () => void (failing = false),
      (error: unknown) => {
        if (!failing)
          RED.notify(element('p', '', text('draft.notSaved', { cause: messageOf(error) })), { type: 'warning' });
        [failing, lastSent] = [true, UNKNOWN];
      },
    );
}

function withSamples(entry: FlowEntry): FlowEntry {
  const node = entry.type === 'dispatch' ? RED.nodes.node(entry.id) : undefined;
  if (!node) return entry;
  const samples = Object.fromEntries(
    SAMPLE_PROPERTIES.map((name): [string, unknown] => [name, Reflect.get(node, name)]),
  );
  return { ...entry, ...samples, ...(panel?.node.id === entry.id && { tests: panel.tests.get() }) };
}

function save(): void {
  if (!mayKeepDraft() || !(panel || RED.nodes.dirty() || lastSent)) return;
  const flows = (panel ? panelFlows(panel) : draftFlows()).map(withSamples);
  const nodes = [...new Set([...editedIn(configurationOf(flows)), ...withOtherTests(flows)])];
  const state = nodes.length > 0 ? JSON.stringify(flows) : '';
  if (state === lastSent) return;
  lastSent = state;
  if (state) send('draft', { flows, nodes, editor });
  else send('draft/discard', { editor });
}

function saveSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(save, TYPING_PAUSE);
}

export function saveEditsOf(state: PanelState): void {
  const fingerprint = (): string =>
    JSON.stringify([
      state.rules.get(),
      state.options.get(),
      state.tests.get(),
      state.plan.get().wanted,
      state.plan.get().cut.length,
    ]);
  // The form reports each of its values once as it opens.
  let opened: string | undefined;
  window.setTimeout(() => (opened = fingerprint()));
  onAnyChange([state.rules, state.options, state.plan, state.tests], () => {
    if (opened === undefined || (panel !== state && fingerprint() === opened)) return;
    panel = state;
    saveSoon();
  });
}

export function saveEdits(): void {
  onWiringChange(saveSoon);
  RED.events.on('editor:close', () => {
    panel = undefined;
    saveSoon();
  });
  RED.events.on('deploy', () => {
    if (lastSent) send('draft/discard', { editor });
    if (adopted.size > 0) send('draft/discard', { nodes: [...adopted] });
    adopted.clear();
    lastSent = '';
  });
}

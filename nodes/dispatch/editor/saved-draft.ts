// Saves this editor's edits on the server as they are made, also those in a panel that is still open.
import { SETTINGS } from '../../../lib/model/node-settings';
import { messageOf } from '../../../lib/model/problem';
import { callApi } from '../../editor/api';
import { element } from '../../editor/controls';
import { draftFlows, type FlowEntry } from '../../editor/flows';
import { RED } from '../../editor/red';
import { text } from './node';
import { movePorts, routingOf } from './ports';
import { onAnyChange, type PanelState } from './state';

const TYPING_PAUSE = 300;
const EDITS = ['nodes:add', 'nodes:change', 'nodes:remove', 'links:add', 'links:remove'];

/** The nodes edited here since the last deploy. What another editor saved of other nodes is left alone. */
const edited = new Set<string>();
let panel: PanelState | undefined;
let timer: number | undefined;
let lastSent = '';
let failing = false;
let queue = Promise.resolve();

export const mayKeepDraft = (): boolean => ['flows.read', 'flows.write'].every((each) => RED.user.hasPermission(each));

function asInPanel(entry: FlowEntry, { node, rules, options }: PanelState): FlowEntry {
  const after = { rules: rules.get(), options: options.get() };
  const numbers = movePorts(routingOf(node), after);
  const wires: string[][] = [];
  entry.wires?.forEach((ends, port) => {
    const number = numbers[port];
    if (number !== undefined) wires[number] = [...(wires[number] ?? []), ...ends];
  });
  return { ...entry, ...after.options, rules: after.rules, wires: Array.from(wires, (ends?: string[]) => ends ?? []) };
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
        [failing, lastSent] = [true, ''];
      },
    );
}

function save(): void {
  for (const type of Object.keys(SETTINGS)) {
    for (const { id, changed } of RED.nodes.filterNodes({ type })) if (changed) edited.add(id);
  }
  if (edited.size === 0 || !mayKeepDraft()) return;
  const flows = draftFlows().map((entry) => (entry.id === panel?.node.id ? asInPanel(entry, panel) : entry));
  const body = { flows, nodes: [...edited] };
  const state = JSON.stringify(body);
  if (state !== lastSent) send('draft', body);
  lastSent = state;
}

function saveSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(save, TYPING_PAUSE);
}

export function saveEditsOf(state: PanelState): void {
  const fingerprint = (): string => JSON.stringify([state.rules.get(), state.options.get()]);
  // The form reports each of its values once as it opens.
  let opened: string | undefined;
  window.setTimeout(() => (opened = fingerprint()));
  onAnyChange([state.rules, state.options], () => {
    if (opened === undefined || (panel !== state && fingerprint() === opened)) return;
    panel = state;
    edited.add(state.node.id);
    saveSoon();
  });
}

export function saveEdits(): void {
  for (const event of EDITS) RED.events.on(event, saveSoon);
  RED.events.on('editor:close', () => {
    panel = undefined;
    saveSoon();
  });
  RED.events.on('deploy', () => {
    if (edited.size > 0) send('draft/discard', { nodes: [...edited] });
    edited.clear();
    lastSent = '';
  });
}

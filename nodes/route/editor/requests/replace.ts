// Puts a call in the place of an HTTP Request, as events for the editor's undo history.
import type { ConnectionNode } from '../../../connection/editor/node';
import { deleteNode } from '../../../dispatch/editor/wiring/canvas-edits';
import { wiresFrom } from '../../../editor/canvas/graph';
import { RED, type CanvasNode, type HistoryEvent } from '../../../editor/red';
import { headersOf } from '../../../editor/sections/headers';
import type { Translation } from './as-call';
import type { RequestNode } from './request';

const KEPT = ['id', 'name', 'x', 'y', 'z', 'info', 'l', 'inputLabels', 'outputLabels'];
const IMPORT = { markChanged: true, reimport: true, applyNodeDefaults: true };

/** The call's path on a connection, if the request's URL begins with that connection's. */
export function pathOn(
  { url = '' }: Pick<ConnectionNode, 'url'>,
  { call, connection }: Translation,
): string | undefined {
  const [base, whole] = [url.trim().replace(/\/+$/, ''), connection.url + call.path];
  const rest = whole.slice(base.length);
  return base && whole.startsWith(base) && /^(?:$|[/?])/.test(rest) ? rest : undefined;
}

/** Of those that would send the same request, the one with the longest URL. */
export function fittingConnection(request: CanvasNode, translation: Translation): ConnectionNode | undefined {
  const wanted = translation.connection;
  const fitting: ConnectionNode[] = [];
  RED.nodes.eachConfig((node: ConnectionNode) => {
    const { type, d, z, auth, tls, proxy, headers } = node;
    if (type !== 'dispatch-connection' || d || (z && z !== request.z) || headersOf(headers).length > 0) return;
    const isAlike = (auth || 'none') === wanted.auth && (tls || '') === wanted.tls && (proxy || '') === wanted.proxy;
    if (isAlike && pathOn(node, translation) !== undefined) fitting.push(node);
  });
  return fitting.sort(({ url: one = '' }, { url: other = '' }) => other.length - one.length)[0];
}

/** It is confined to the request's tab or subflow if it uses anything that may be known only there. */
function addConnection({ z }: CanvasNode, { connection, credentials }: Translation): string {
  const id = RED.nodes.id();
  const isLocal =
    /\$[{(]/.test(JSON.stringify([connection, credentials])) ||
    [connection.tls, connection.proxy].some((used) => RED.nodes.node(used)?.z);
  const entry = { id, type: 'dispatch-connection', name: '', ...connection, ...(isLocal && { z }) };
  RED.nodes.import(
    [{ ...entry, credentials: { user: credentials.user ?? '', secret: credentials.secret ?? '' } }],
    IMPORT,
  );
  return id;
}

/** The canvas tells nodes apart by id, and would go on drawing the old one's icon and colour. */
const drawAtOnce = (): void => RED.view.redraw(true, true);

/** The call keeps the id, by which waiting work, recorded writes and Catch nodes know the node. */
export function replaceRequest(request: RequestNode, translation: Translation, effect: string): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const reused = fittingConnection(request, translation);
  const connection = reused?.id ?? addConnection(request, translation);
  const wires = [...new Set([...RED.nodes.getNodeLinks(request, 1), ...wiresFrom(request)])];
  const entry = {
    ...Object.fromEntries(KEPT.filter((name) => name in request).map((name) => [name, Reflect.get(request, name)])),
    ...translation.call,
    type: 'dispatch-call',
    connection,
    path: pathOn(reused ?? translation.connection, translation),
    into: wiresFrom(request).length > 0 ? 'payload' : 'reply',
    effect,
    outputs: 1,
  };

  const removal = deleteNode(request).map((event) => ({ ...event, callback: drawAtOnce }));
  drawAtOnce();
  const [call] = RED.nodes.import([entry], IMPORT).nodes.filter(({ type }) => type === entry.type);
  if (!call) return removal;
  const group = request.g === undefined ? undefined : RED.nodes.group(request.g);
  if (group) group.nodes.push(Object.assign(call, { g: request.g }));
  const swap = (node: CanvasNode): CanvasNode => (node.id === call.id ? call : node);
  const links = wires.map((wire) => ({ ...wire, source: swap(wire.source), target: swap(wire.target) }));
  for (const link of links) RED.nodes.addLink(link);
  return [
    { t: 'add', nodes: reused ? [] : [connection], dirty },
    ...removal,
    { t: 'add', nodes: [call.id], links, dirty, callback: drawAtOnce },
  ];
}

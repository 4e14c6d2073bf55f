// What the nodes around an HTTP Request would miss if a call took its place. Where settings do not tell, it is a caveat.
import { isBlank } from '../../../../lib/model/config/node-settings';
import { hasOperations, traitsOfType } from '../../../../lib/model/config/node-types';
import { wiresFrom } from '../../../editor/canvas/graph';
import { canvasLabelOf, endsAttempt, isActive, reach } from '../../../editor/canvas/wiring';
import { RED, type CanvasNode } from '../../../editor/red';
import { wordsFor, type Differences } from './as-call';
import { isRequest, text, type RequestNode } from './request';
import { nodesAround, waysFrom } from './ways';

interface Neighbour extends CanvasNode {
  url?: string;
  template?: string;
  field?: string;
  property?: string;
  rules?: unknown;
  headers?: unknown;
  outcome?: string;
  replyRules?: unknown;
  eachResult?: string;
}

const REQUEST_OPTIONS = /^(?:headers|cookies|requestTimeout|followRedirects|rejectUnauthorized)\b/;
/** `dispatch.headers` are the sender's. */
const REPLY_DETAILS = /(?<![\w.]|dispatch\?\.)(?:msg\.)?(?:headers|responseCookies|responseUrl|redirectList)\b/;
const ORIGINS_IN_ATTEMPT = ['link in', 'catch', 'complete'];
const CARRIES = /^(?:junction|link (?:in|out|call)|subflow(?::.*)?|delay)$/;
const TELLS_ALL = /^(?:change|switch|template|json|xml|yaml|csv|html|split|join|sort|batch|range|debug|http request)$/;

const isOpaque = ({ type }: CanvasNode): boolean => !CARRIES.test(type) && !TELLS_ALL.test(type) && !traitsOfType(type);

const changesOf = ({ type, rules }: Neighbour): { t?: string; p?: string; to?: unknown }[] =>
  type === 'change' && Array.isArray(rules) ? rules : [];

function setsOptions(node: Neighbour): boolean {
  const targets = changesOf(node).map(({ t, p, to }) => (t === 'delete' ? '' : t === 'move' ? to : p));
  return [node.field, ...targets].some((target) => REQUEST_OPTIONS.test(String(target)));
}

/** Also before the route, which stores what they set. */
const optionSettersFor = ({ id }: CanvasNode): CanvasNode[] =>
  RED.nodes
    .filterNodes({})
    .filter((node) => isActive(node) && setsOptions(node))
    .filter((node) => reach(wiresFrom(node), isRequest).some((request) => request.id === id));

/** Text that names whatever the node may look at. To set or delete the status is to deal with a failure. */
function readBy(node: Neighbour): string {
  if (node.type === 'change')
    return JSON.stringify(changesOf(node).map(({ t, p, to }) => (t === 'move' || p === 'statusCode' ? p : to)));
  return traitsOfType(node.type)
    ? ''
    : JSON.stringify([node.property, node.rules, node.template, node.url, node.headers]);
}

function judgesFailures(node: Neighbour): boolean {
  const { type, outcome, replyRules, eachResult } = node;
  if ((Array.isArray(replyRules) && replyRules.length > 0) || !isBlank(eachResult)) return type !== 'dispatch-call';
  return type === 'dispatch-result' ? (outcome || 'auto') !== 'auto' : /\bstatusCode\b/.test(readBy(node));
}

const readsPayload = ({ type }: CanvasNode): boolean =>
  !CARRIES.test(type) && !['dispatch-result', 'dispatch-step', 'debug'].includes(type);

/** Those that let the attempt go on. One that only reports an error changes no outcome. */
const catchersOf = ({ id, z }: CanvasNode): CanvasNode[] =>
  RED.nodes
    .filterNodes({ type: 'catch', z })
    .filter(({ d, scope }) => !d && (!Array.isArray(scope) || scope.includes(id)))
    .filter((catcher) => reach(wiresFrom(catcher), endsAttempt).length > 0);

/** Whether messages get there that are not this route's. */
function isShared(route: CanvasNode, request: CanvasNode): boolean {
  const isOrigin = (node: CanvasNode): boolean =>
    hasOperations(node) ||
    node.type === 'dispatch-trigger' ||
    (node.inputs === 0 && !ORIGINS_IN_ATTEMPT.includes(node.type));
  const origins = RED.nodes.filterNodes({}).filter((node) => isActive(node) && isOrigin(node));
  const wires = origins.flatMap((origin) => wiresFrom(origin, origin.id === route.id ? 1 : undefined));
  const isSought = ({ id }: CanvasNode): boolean => id === request.id;
  return reach(wires, (node) => isSought(node) || hasOperations(node)).some(isSought);
}

export function differencesAround(route: CanvasNode, request: RequestNode): Differences {
  const visits = waysFrom(route).filter(({ node }) => node.id === request.id);
  const endsReply = (node: CanvasNode): boolean => isRequest(node) || node.type === 'dispatch-step';
  const before = nodesAround(visits, 'previous', isRequest);
  const after = nodesAround(visits, 'next', endsReply);
  const readers = request.ret === 'obj' ? [] : nodesAround(visits, 'next', isRequest).filter(readsPayload);
  const naming = (key: string, nodes: CanvasNode[]): string[] =>
    nodes.slice(0, 1).map((node) => text(key, { node: canvasLabelOf(node) }));
  return {
    obstacles: [
      ...naming('obstacle.options', optionSettersFor(request)),
      ...naming('obstacle.failures', [...after.filter(judgesFailures), ...catchersOf(request)]),
      ...naming(
        'obstacle.replyDetails',
        after.filter((node) => REPLY_DETAILS.test(readBy(node))),
      ),
      ...naming('obstacle.unparsed', readers),
      ...wordsFor('obstacle', {
        shared: isShared(route, request),
        locked: Boolean(RED.nodes.workspace(request.z)?.locked),
      }),
    ],
    caveats: [
      ...naming('caveat.before', before.filter(isOpaque)),
      ...naming('caveat.after', after.filter(isOpaque)),
      ...wordsFor('caveat', { end: wiresFrom(request).length === 0 }),
    ],
  };
}

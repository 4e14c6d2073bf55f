// What the node's input asks for. Each request is a call of the HTTP API, with the same checks and the same masks.
import type { Context } from '../../lib/api/context';
import { readPage, type Paging } from '../../lib/api/filters/paging';
import { perform } from '../../lib/api/perform';
import { endpointsAt } from '../../lib/api/table';
import type { CaseDetailView, CaseView, Page } from '../../lib/model/api/views';
import { problem, ProblemError } from '../../lib/model/problems/problem';
import type { Message } from '../runtime/node-red';
import { covers, type Scope } from './scope';

const ACTIONS = ['list', 'get', 'reprocess', 'confirm', 'approve', 'defer', 'close', 'assign', 'comment'];

function ask<Body>(path: (string | number)[], input: object, context: Context): Promise<Body> {
  const [found] = endpointsAt(path.map(String));
  if (!found) throw new Error(`The API has no call ${path.join('/')}`);
  return perform(found.endpoint, found.id, input, context) as Promise<Body>;
}

async function list({ filter }: Message, scope: Scope, context: Context): Promise<Message> {
  // A query is text, also where a flow has a number for a key.
  const given = Object.entries(filter ?? {}).map(([name, value]) => [name, String(value ?? '')]);
  const query = { status: 'open', ...Object.fromEntries(given) } as Record<string, string | undefined>;
  const { route } = query;
  const routes = route ? [route].filter((id) => covers(scope, id)) : scope.length > 0 ? [...new Set(scope)] : [''];
  const pages = await Promise.all(routes.map((id) => ask<Page<CaseView>>(['cases'], { ...query, route: id }, context)));
  const found = pages.flatMap((page) => page.items).sort((a, b) => b.id - a.id);
  const paging: Paging = { limit: Number(query.limit) || undefined };
  const { items, next } = await readPage(paging, () => Promise.resolve(found));
  return { payload: items, next: next ?? (pages.some((page) => page.next !== null) ? items.at(-1)?.id : null) };
}

function caseIdOf(msg: Message): string {
  const given = msg.case ?? msg.payload;
  const id = typeof given === 'object' && given !== null && 'id' in given ? given.id : given;
  if ((typeof id === 'number' || typeof id === 'string') && /^\s*\d+\s*$/.test(String(id))) return String(id).trim();
  throw new ProblemError(problem('flow', 'case-unnamed'));
}

/** The properties to set on the message for the second output. */
export async function handleRequest(msg: Message, scope: Scope, context: Context): Promise<Message> {
  const wanted = msg.action ?? msg.topic;
  const action = ACTIONS.find((known) => typeof wanted === 'string' && known === wanted.trim().toLowerCase());
  if (!action) {
    const value = JSON.stringify(wanted ?? null);
    throw new ProblemError(problem('flow', 'unknown-action', { actions: ACTIONS.join(', '), value }));
  }
  if (action === 'list') return list(msg, scope, context);

  const id = caseIdOf(msg);
  const detail = await ask<CaseDetailView>(['cases', id], {}, context);
  if (!covers(scope, detail.route)) throw new ProblemError(problem('flow', 'case-elsewhere', { id }));
  if (action === 'get') return { payload: detail };
  // A Function node's objects have a prototype of their own, and would never equal the stored record.
  const edit = action === 'reprocess' && {
    payload: structuredClone(msg.edit),
    fromStart: msg.fromStart,
    again: msg.again,
  };
  const reply = action === 'confirm' && { reply: structuredClone(msg.reply) };
  const owner = action === 'assign' && { to: msg.to };
  return { payload: await ask(['cases', id, action], { note: msg.note, ...edit, ...reply, ...owner }, context) };
}

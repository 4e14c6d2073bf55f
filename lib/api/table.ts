// Every call of the API. HTTP, openapi.json and the clarification node's input all come from this table.
import { read } from './access';
import { call, type Call } from './call';
import { bulkCalls } from './calls/bulk';
import { clarificationCalls } from './calls/clarification';
import { draftCalls } from './calls/drafts';
import { historyCalls } from './calls/history';
import { outlookCalls } from './calls/outlook';
import { overviewCalls } from './calls/overview';
import { proposalCalls } from './calls/proposal';
import { replayCalls } from './calls/replay';
import { routeCalls } from './calls/routes';
import { ruleCalls } from './calls/rules';
import { runCalls } from './calls/runs';
import { snapshotCalls } from './calls/snapshots';
import { openApiOf } from './openapi';
import { OBJECT } from './schema';

export const CALLS: readonly Call[] = [
  ...overviewCalls,
  ...historyCalls,
  ...clarificationCalls,
  ...bulkCalls,
  ...routeCalls,
  ...runCalls,
  ...ruleCalls,
  ...snapshotCalls,
  ...draftCalls,
  ...replayCalls,
  ...outlookCalls,
  ...proposalCalls,
  call({
    method: 'GET',
    path: 'openapi.json',
    summary: 'Describe this API',
    access: read('history'),
    answer: OBJECT,
    handle: () => openApiOf(CALLS),
  }),
];

export interface Found {
  call: Call;
  id: string | undefined;
}

/** The calls at a path, whatever their method. A fixed path, such as `cases/close`, is not also one with an id. */
export function callsAt(segments: string[]): Found[] {
  const found = CALLS.flatMap((candidate) => {
    const parts = candidate.path.split('/');
    const fits = parts.length === segments.length && parts.every((part, at) => part === ':id' || part === segments[at]);
    return fits ? { call: candidate, id: segments[parts.indexOf(':id')] } : [];
  });
  const fixed = found.filter(({ id }) => id === undefined);
  return fixed.length > 0 ? fixed : found;
}

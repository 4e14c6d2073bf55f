// Every endpoint of the API. HTTP, openapi.json and the clarification node's input all come from this table.
import { read } from './access';
import { bulkEndpoints } from './calls/bulk';
import { clarificationEndpoints } from './calls/clarification';
import { draftEndpoints } from './calls/drafts';
import { historyEndpoints } from './calls/history';
import { outlookEndpoints } from './calls/outlook';
import { overviewEndpoints } from './calls/overview';
import { proposalEndpoints } from './calls/proposal';
import { replayEndpoints } from './calls/replay';
import { routeEndpoints } from './calls/routes';
import { ruleEndpoints } from './calls/rules';
import { runEndpoints } from './calls/runs';
import { snapshotEndpoints } from './calls/snapshots';
import { endpoint, type Endpoint } from './endpoint';
import { openApiOf } from './openapi';

export const ENDPOINTS: readonly Endpoint[] = [
  ...overviewEndpoints,
  ...historyEndpoints,
  ...clarificationEndpoints,
  ...bulkEndpoints,
  ...routeEndpoints,
  ...runEndpoints,
  ...ruleEndpoints,
  ...snapshotEndpoints,
  ...draftEndpoints,
  ...replayEndpoints,
  ...outlookEndpoints,
  ...proposalEndpoints,
  endpoint('GET openapi.json', {
    summary: 'Describe this API',
    access: read('history'),
    handle: () => openApiOf(ENDPOINTS),
  }),
];

export interface EndpointMatch {
  endpoint: Endpoint;
  id: string | undefined;
}

/** The endpoints at a path, whatever their method. A fixed path, such as `cases/close`, hides those with an `:id`. */
export function endpointsAt(segments: string[]): EndpointMatch[] {
  const found = ENDPOINTS.flatMap((candidate) => {
    const parts = candidate.path.split('/');
    const fits = parts.length === segments.length && parts.every((part, at) => part === ':id' || part === segments[at]);
    return fits ? { endpoint: candidate, id: segments[parts.indexOf(':id')] } : [];
  });
  const fixed = found.filter(({ id }) => id === undefined);
  return fixed.length > 0 ? fixed : found;
}

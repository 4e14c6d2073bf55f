// Prometheus's text format.
import type { RouteView } from '../../model/api/views';
import { STATUSES } from '../../model/work/operations';
import { DURATION_BUCKETS, type RouteState } from '../../model/work/routes';

type Route = RouteState & Pick<RouteView, 'state'>;

const STATES: RouteView['state'][] = ['active', 'stopped', 'gone'];

interface Sample {
  value: number;
  labels?: Record<string, string>;
  suffix?: string;
}

const escaped = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');

function histogram({ durations: { buckets, sum } }: Route): Sample[] {
  let count = 0;
  const cumulative = [...DURATION_BUCKETS, '+Inf'].map((bound, index) => {
    count += buckets[index] ?? 0;
    return { suffix: '_bucket', labels: { le: String(bound) }, value: count };
  });
  return [...cumulative, { suffix: '_sum', value: sum / 1000 }, { suffix: '_count', value: count }];
}

/** `oldest` has the time at which each route's oldest waiting operation arrived. */
export function metricsText(routes: Route[], oldest: Map<string, number>, now: number): string {
  function family(name: string, type: string, help: string, samplesOf: (route: Route) => Sample[]): string {
    const lines = routes.flatMap((route) =>
      samplesOf(route).map(({ value, labels, suffix = '' }) => {
        const pairs = Object.entries({ route: route.id, name: route.name, ...labels });
        return `${name}${suffix}{${pairs.map(([label, text]) => `${label}="${escaped(text)}"`).join(',')}} ${value}\n`;
      }),
    );
    return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
  }

  return [
    family('dispatch_operations', 'gauge', 'Operations in the store.', ({ counts }) =>
      STATUSES.map((status) => ({ labels: { status }, value: counts[status] })),
    ),
    family('dispatch_open_cases', 'gauge', 'Cases that wait for a person.', ({ counts }) => [
      { value: counts.clarification },
    ]),
    family('dispatch_oldest_waiting_seconds', 'gauge', 'Age of the oldest waiting operation.', ({ id }) => [
      { value: Math.max(0, now - (oldest.get(id) ?? now)) / 1000 },
    ]),
    family('dispatch_outage', 'gauge', '1 while the target counts as down.', ({ target }) => [
      { value: target.outage ? 1 : 0 },
    ]),
    family('dispatch_silent', 'gauge', '1 while no message has come for longer than expected.', (route) =>
      route.expectEvery && route.state !== 'gone' ? [{ value: route.silentSince === undefined ? 0 : 1 }] : [],
    ),
    family('dispatch_last_message_seconds', 'gauge', 'Time since the last message.', ({ heardAt }) =>
      heardAt === undefined ? [] : [{ value: Math.max(0, now - heardAt) / 1000 }],
    ),
    family('dispatch_route_state', 'gauge', '1 for the state that the route is in on this instance.', (route) =>
      STATES.map((state) => ({ labels: { state }, value: state === route.state ? 1 : 0 })),
    ),
    family('dispatch_attempt_duration_seconds', 'histogram', 'How long attempts took.', histogram),
  ].join('');
}

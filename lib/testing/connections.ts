// A connection is the same target in every environment, whatever its URL is there.
import type { Named, RecordedCall, RecordedConnection, Recording } from '../model/work/recording';

/** A deployed connection that has one URL, with the ids of its call nodes. */
export interface FixedConnection extends RecordedConnection {
  calls: ReadonlySet<string>;
}

const isBelow = (url: string, base: string): boolean =>
  url.startsWith(base) && /^(?:[/?]|$)/.test(url.slice(base.length));

/** Flows that were imported anew have other ids. */
export const isSameConnection = (one: Named, other: Named): boolean => one.id === other.id || one.name === other.name;

/** Names each call's connection. A request that went elsewhere than that leads today gets none. */
export function withConnections(calls: RecordedCall[], deployed: FixedConnection[]): RecordedCall[] {
  return calls.map((call) => {
    const found = deployed.find((each) => each.calls.has(call.node.id));
    if (!found || !call.request || !isBelow(call.request.url, found.url)) return call;
    const { node, ...rest } = call;
    return { node, connection: { id: found.id, name: found.name, url: found.url }, ...rest };
  });
}

/** The recording as it would have been with the URLs that its connections have here. */
export function atPresentUrls(recording: Recording, deployed: FixedConnection[]): Recording {
  const calls = recording.calls.map((call) => {
    const { connection, request } = call;
    if (!connection || !request || !isBelow(request.url, connection.url)) return call;
    const [namesake, other] = deployed.filter(({ name }) => name === connection.name);
    const { url } = deployed.find(({ id }) => id === connection.id) ?? (other ? undefined : namesake) ?? connection;
    return { ...call, request: { ...request, url: url + request.url.slice(connection.url.length) } };
  });
  return { ...recording, calls };
}

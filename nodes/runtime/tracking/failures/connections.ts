// Whether a core node that writes to a socket has one. These nodes report success either way.
import type { FlowNode, Message } from '../../node-red';

interface SocketNode extends FlowNode {
  beserver?: string;
  connected?: boolean;
  brokerConn?: { connected?: boolean };
  serverConfig?: { isServer?: boolean; _clients?: object; server?: { readyState?: number } };
}

const WEBSOCKET_OPEN = 1;

interface Session {
  type?: string;
  id: string;
}

export interface StatusEvent {
  id: string;
  status?: { text?: unknown; event?: string; _session?: Session };
}

// TCP nodes tell of their connections only in their status.
const serversWithClients = new Set<string>();
const tcpSessions = new Set<string>();

export function noteStatus({ id, status: { text, event, _session: session } = {} }: StatusEvent): void {
  if (/[1-9]/.test(String(text))) serversWithClients.add(id);
  else serversWithClients.delete(id);
  if (session?.type !== 'tcp') return;
  if (event === 'connect' || text === 'common.status.connected') tcpSessions.add(session.id);
  else tcpSessions.delete(session.id);
}

export function tcpIsConnected({ id, beserver, connected }: SocketNode, msg: Message): boolean {
  if (beserver === 'server') return serversWithClients.has(id);
  if (beserver !== 'reply') return connected === true;
  const session = msg._session as Session | undefined;
  return session?.type === 'tcp' ? tcpSessions.has(session.id) : tcpSessions.size > 0;
}

export function websocketIsConnected({ serverConfig = {} }: SocketNode, msg: Message): boolean {
  if (!serverConfig.isServer) return serverConfig.server?.readyState === WEBSOCKET_OPEN;
  const clients = Object.keys(serverConfig._clients ?? {});
  const session = msg._session as Session | undefined;
  return session?.type === 'websocket' ? clients.includes(session.id) : clients.length > 0;
}

export const mqttIsConnected = ({ brokerConn }: SocketNode): boolean => brokerConn?.connected === true;

// A connection, as the editor holds it.
import type { ConfigNode } from '../../editor/red';
import { textsOf } from '../../editor/texts';

export interface ConnectionSettings {
  url?: string;
  auth?: string;
  authHeader?: string;
  idempotencyHeader?: string;
  timeout?: string | number;
  headers?: unknown;
  tls?: string;
  proxy?: string;
}

export type ConnectionNode = ConfigNode & ConnectionSettings;

export const text = textsOf('dispatch-connection');

export const connectionLabel = ({ name, url = '' }: ConnectionNode): string =>
  name || url.replace(/^https?:\/\//i, '') || text('label');

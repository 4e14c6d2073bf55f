// A connection, as the editor holds it.
import type { ConfigNode } from '../../editor/red';
import { textsOf } from '../../editor/texts';

export interface ConnectionSettings {
  url?: string;
  auth?: string;
  authHeader?: string;
  origins?: unknown;
  tokenUrl?: string;
  authorizeUrl?: string;
  scope?: string;
  clientAuth?: string;
  csrf?: boolean;
  sign?: string;
  hmacAlgorithm?: string;
  concurrency?: string | number;
  rate?: string | number;
  probe?: string;
  idempotencyHeader?: string;
  timeout?: string | number;
  headers?: unknown;
  tls?: string;
  proxy?: string;
}

export type ConnectionNode = ConfigNode & ConnectionSettings & { credentials?: object };

export const text = textsOf('dispatch-connection');

export const input = (name: string): JQuery => $(`#node-config-input-${name}`);

export const hasManyOrigins = (url: unknown): boolean => String(url).includes('{{');

export const connectionLabel = ({ name, url = '' }: ConnectionNode): string =>
  name || url.replace(/^https?:\/\//i, '') || text('label');

// Node-RED's HTTP Request node, as the editor holds it.
import type { CanvasNode } from '../../../editor/red';
import { textsOf, type Translate } from '../../../editor/texts';

export interface RequestHeader {
  /** `other` for the text in `keyValue`, `msg` for a property, or else the name itself. Likewise for the value. */
  keyType?: string;
  keyValue?: string;
  valueType?: string;
  valueValue?: string;
}

export interface RequestCredentials {
  user?: string;
  /** Only until it has been deployed. */
  password?: string;
  has_password?: boolean;
}

export interface RequestNode extends CanvasNode {
  method?: string;
  url?: string;
  ret?: string;
  paytoqs?: string | boolean;
  headers?: RequestHeader[];
  authType?: string;
  tls?: string;
  proxy?: string;
  insecureHTTPParser?: boolean;
  credentials?: RequestCredentials;
}

export const text: Translate = (key, params) => textsOf('dispatch-route')(`requests.${key}`, params);

export const isRequest = ({ type }: CanvasNode): boolean => type === 'http request';

export const methodOf = ({ method }: RequestNode): string => method || 'GET';

/** A method that the message or the environment chooses may be any. */
export const mayWrite = (request: RequestNode): boolean => !/^(?:GET|HEAD)$/i.test(methodOf(request));

/** Never rejects. For a user who may not ask, the node's own choice of authentication is all there is to go by. */
export async function credentialsOf({ id, credentials }: RequestNode): Promise<RequestCredentials> {
  if (credentials) return credentials;
  const asked = $.getJSON(`credentials/http-request/${encodeURIComponent(id)}`) as PromiseLike<RequestCredentials>;
  return Promise.resolve(asked).catch(() => ({}));
}

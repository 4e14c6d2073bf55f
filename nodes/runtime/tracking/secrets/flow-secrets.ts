// The secrets that a flow adds behind a route. The record knows nothing of them, but a target may repeat them.
import { secretsIn } from '../../../../lib/masking/collect';
import { isSecretHeader } from '../../../../lib/model/records/secrets';
import type { FlowNode, Message } from '../../node-red';
import { requestBehind } from '../failures/redirects';

/** Is asked only if there is text to mask. */
export type SecretSource = () => string[];

export const secretsOfMessage = ({ req: _req, res: _res, ...fields }: Message): string[] => secretsIn(fields);

/** The secrets of the message's properties as they are now. All attempts of a batch share the one search for them. */
export function sourceOfMessage(msg: Message): SecretSource {
  const fields = { ...msg };
  let found: string[] | undefined;
  return () => (found ??= secretsOfMessage(fields));
}

/** What Node-RED keeps as a node's credentials, less the user's name. */
export const credentialsOf = ({ credentials }: FlowNode & { credentials?: unknown }): string[] =>
  secretsIn(credentials, isSecretHeader);

/**
 * The credentials in the HTTP request that brought this reply. They are read from the request itself, because a node
 * may take a header or its URL from a template, the context or the environment.
 */
export function credentialsSentFor({ headers }: Message): string[] {
  const request = requestBehind(headers);
  return request ? secretsIn({ headers: request.getHeaders(), path: request.path }) : [];
}

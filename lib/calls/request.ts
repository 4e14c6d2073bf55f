// A call's settings, and the requests that it makes of a message.
import type { Field, Subject } from '../document/fields/field';
import { textOf } from '../document/values/text';
import { optionalField } from '../intake/intake';
import { effectOfMethod, readExpect, readProperty } from '../model/config/call-settings';
import { CHOICES, isBlank, readChoice } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import type { Effect } from '../model/work/writes';
import { bodyOf, type EncodedBody } from './body';
import { Connection } from './connection';
import { isRead, type CallRequest } from './exchange';
import { fillHeaders, readHeaders, type HeaderTemplates } from './headers';
import { Path } from './path';

export class Call {
  readonly method: string;
  readonly effect: Effect;
  /** It is repeatable only because its target honours an idempotency key. */
  readonly reliesOnKey: boolean;
  /** The message properties to send, and to put the reply in. */
  readonly body: string;
  readonly into: string;
  readonly expect: number[];
  readonly check: Path | undefined;
  readonly checkField: Field | undefined;
  /** The names of the headers that have a placeholder. */
  readonly filledHeaders: string[];
  private readonly path: Path;
  private readonly headers: HeaderTemplates;

  /** Throws if the settings are invalid. `name` stands for the node in causes. */
  constructor(
    saved: Record<string, unknown>,
    readonly connection: Connection,
    readonly name: string,
  ) {
    const text = (given: unknown): string => textOf(given)?.trim() ?? '';
    this.method = readChoice('method', text(saved.method).toUpperCase(), CHOICES.method);
    const [chosen, usual] = [readChoice('effect', saved.effect, CHOICES.effect), effectOfMethod(this.method)];
    this.reliesOnKey = chosen === 'auto' && usual === 'once' && connection.idempotencyHeader !== undefined;
    this.effect = chosen !== 'auto' ? chosen : this.reliesOnKey ? 'repeatable' : usual;
    this.body = readProperty('body', saved.body);
    this.into = readProperty('into', saved.into);
    this.expect = readExpect(saved.expect);
    this.path = new Path(connection.url, text(saved.path));
    this.check = isBlank(saved.check) ? undefined : new Path(connection.url, text(saved.check));
    this.checkField = optionalField(saved.checkField);
    this.headers = [...connection.headers, ...readHeaders(saved.headers)];
    this.filledHeaders = this.headers.flatMap(([header, { texts }]) => (texts.length > 1 ? header : []));
  }

  /** Throws if the message lacks something. */
  request(subject: () => Subject, value: unknown): CallRequest | Promise<CallRequest> {
    const { method, name } = this;
    const request = this.withoutBody(method, this.path, subject);
    const { headers } = request;
    const type = headers['content-type'];
    if (isRead(method) || (method === 'DELETE' && type === undefined)) return request;
    if (value === undefined) throw new ProblemError(problem('flow', 'body-missing', { node: name, name: this.body }));
    function complete({ content, type: own }: EncodedBody): CallRequest {
      headers['content-type'] = own;
      request.body = content;
      return request;
    }
    const body = bodyOf(value, type, name);
    return body instanceof Promise ? body.then(complete) : complete(body);
  }

  checkRequest(check: Path, subject: () => Subject): CallRequest {
    const request = this.withoutBody('GET', check, subject);
    // They are about the write.
    for (const name of Object.keys(request.headers)) if (/^(?:content|if)-/.test(name)) delete request.headers[name];
    // A cache's answer could be from before the write.
    request.headers['cache-control'] = 'no-cache';
    return request;
  }

  private withoutBody(method: string, path: Path, subject: () => Subject): CallRequest {
    const { url, credential } = this.connection;
    const headers: CallRequest['headers'] = {
      accept: 'application/json, */*;q=0.8',
      'accept-encoding': 'gzip, br',
      'user-agent': 'node-red-contrib-dispatch',
      ...fillHeaders(this.headers, subject, this.name),
    };
    if (credential) headers[credential[0]] = credential[1];
    return { method, origin: url.origin, path: path.fill(subject, this.name), headers };
  }
}

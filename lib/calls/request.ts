// A call's settings, and the requests that it makes of a message.
import type { Field, Subject } from '../document/fields/field';
import { inOwnReply } from '../document/fields/field-advice';
import { textOf } from '../document/values/text';
import { optionalField } from '../intake/intake';
import { CHOICES, isBlank, readChoice } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import type { Effect } from '../model/work/writes';
import { bodyOf, type EncodedBody } from './body';
import { Connection } from './connection';
import { isRead, type CallRequest } from './exchange';
import { fillHeaders, readHeaders, USUAL_HEADERS, type HeaderTemplates } from './headers';
import { typeOfMapped } from './mapped-csv';
import { NextPage, pathOfLink } from './next-page';
import { Path, withoutUnset } from './path';
import { effectOfMethod, readExpect, readProperty, usesPage } from '../model/config/call-settings';

const ANY_BASE = new URL('https://partner.invalid');
const MOST_KEPT_PATHS = 1000;

export class Call {
  readonly method: string;
  readonly effect: Effect;
  /** It is repeatable only because its target honours an idempotency key. */
  readonly reliesOnKey: boolean;
  /** The message properties to send, and to put the reply in. */
  readonly body: string;
  readonly into: string;
  readonly expect: number[];
  readonly hasCheck: boolean;
  readonly nextPage: NextPage | undefined;
  readonly checkField: Field | undefined;
  /** The names of the headers that have a placeholder. */
  readonly filledHeaders: string[];
  /** Those that have none, with their values. */
  readonly fixedHeaders: [name: string, value: string][];
  private readonly path: string;
  private readonly check: string;
  /** By their base and text. */
  private readonly paths = new Map<string, Path>();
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
    [this.path, this.check] = [text(saved.path), text(saved.check)];
    this.hasCheck = this.check !== '';
    for (const path of [this.path, this.check]) this.pathAt(connection.address.fixed ?? ANY_BASE, path);
    this.nextPage = isBlank(saved.nextPage) ? undefined : new NextPage(text(saved.nextPage));
    this.checkField = optionalField(inOwnReply(saved.checkField, this.into));
    this.headers = [...connection.headers, ...readHeaders(saved.headers)];
    this.filledHeaders = this.headers.flatMap(([header, { texts }]) => (texts.length > 1 ? header : []));
    this.fixedHeaders = this.headers.flatMap(([header, { texts }]) =>
      texts.length > 1 ? [] : [[header, texts.join('')]],
    );
  }

  /** Throws if the message lacks something. `run` is given where it reads a run's source. */
  request(
    msg: Subject['msg'],
    subject: () => Subject,
    value: unknown,
    run?: Record<string, unknown>,
  ): CallRequest | Promise<CallRequest> {
    const { method, name } = this;
    const request = run ? this.pageRequest(subject(), run) : this.withoutBody(method, this.path, subject);
    const { headers } = request;
    const type = headers['content-type'];
    if (isRead(method) || (method === 'DELETE' && type === undefined)) return request;
    if (value === undefined) throw new ProblemError(problem('flow', 'body-missing', { node: name, name: this.body }));
    function complete({ content, type: own }: EncodedBody): CallRequest {
      headers['content-type'] = own;
      request.body = content;
      return request;
    }
    const body = bodyOf(value, type ?? typeOfMapped(msg, value), name);
    return body instanceof Promise ? body.then(complete) : complete(body);
  }

  checkRequest(subject: () => Subject): CallRequest {
    const request = this.withoutBody('GET', this.check, subject);
    // They are about the write.
    for (const name of Object.keys(request.headers)) if (/^(?:content|if)-/.test(name)) delete request.headers[name];
    // A cache's answer could be from before the write.
    request.headers['cache-control'] = 'no-cache';
    return request;
  }

  /** Without a placeholder for it, what leads to a page is a link. */
  private pageRequest(given: Subject, { page, keys, ...rest }: Record<string, unknown>): CallRequest {
    const { nextPage, path, name } = this;
    const run = { ...rest, page: page ?? nextPage?.first, keys: Array.isArray(keys) ? keys.join() : keys };
    const subject = { ...given, msg: { ...given.msg, run } };
    const request = this.withoutBody(this.method, withoutUnset(path, run), () => subject);
    if (!nextPage || page === null || page === undefined || usesPage(path)) return request;
    // A search by POST takes it in its body, and some sources take it in a header.
    const isLink =
      /^(?:https?:\/)?\//.test(textOf(page) ?? '') || (isRead(this.method) && this.filledHeaders.length === 0);
    return isLink
      ? {
          ...request,
          path: pathOfLink(
            textOf(page) ?? '',
            request,
            this.connection.address.baseFor(() => subject, name),
            name,
          ),
        }
      : request;
  }

  private pathAt(base: URL, text: string): Path {
    const id = base === this.connection.address.fixed ? text : `${base.href} ${text}`;
    let path = this.paths.get(id);
    if (path) return path;
    if (this.paths.size >= MOST_KEPT_PATHS) this.paths.clear();
    this.paths.set(id, (path = new Path(base, text)));
    return path;
  }

  private withoutBody(method: string, path: string, subject: () => Subject): CallRequest {
    const { name } = this;
    const base = this.connection.address.baseFor(subject, name);
    const headers = { ...USUAL_HEADERS, ...fillHeaders(this.headers, subject, name) };
    const filled = this.pathAt(base, path);
    return { method, origin: filled.origin, path: filled.fill(subject, name), headers };
  }
}

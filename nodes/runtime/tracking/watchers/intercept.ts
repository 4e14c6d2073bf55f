// Node-RED's hooks show neither errors, nor sends to an unwired port, nor which input a `send` or `done` belongs to.
// So these calls are wrapped, on the nodes that tracked messages reach. The originals are called for every message of the flow.
import type { Done, FlowNode, Message } from '../../node-red';

export type Send = (messages: unknown) => void;
type InputHandler = (this: FlowNode, msg: Message, send: Send, done: Done) => void;

export interface Input {
  msg: Message;
  send: Send;
  done: Done;
  /** Runs the node's own input handlers. */
  handle: (send: Send, done: Done) => void;
}

/** Each method is called in the place of the node's own, and gets that as `original`. */
export interface Interceptor {
  input(input: Input): void;
  send(messages: unknown, original: Send): void;
  error(error: unknown, msg: unknown, original: () => void): void;
  warn(warning: unknown, original: () => void): void;
}

interface Internals {
  _inputCallback: InputHandler | null;
  _inputCallbacks: InputHandler[] | null;
  send: Send;
  error(...given: unknown[]): void;
  warn(...given: unknown[]): void;
}

export class Interception {
  private readonly node: FlowNode & Internals;
  private handlers: InputHandler[] = [];
  private readonly input: InputHandler;
  private readonly send: Send;
  private originalSend: Send;

  constructor(given: FlowNode, interceptor: Interceptor) {
    const node = (this.node = given as FlowNode & Internals);
    const [error, warn] = [node.error.bind(node), node.warn.bind(node)];
    node.error = (...args: unknown[]) => interceptor.error(args[0], args[1], () => error(...args));
    node.warn = (...args: unknown[]) => interceptor.warn(args[0], () => warn(...args));
    this.originalSend = node.send;
    const original: Send = (messages) => this.originalSend.call(node, messages);
    this.send = (messages) => interceptor.send(messages, original);
    this.input = (msg, send, done) =>
      interceptor.input({ msg, send, done, handle: (ownSend, ownDone) => this.runHandlers(msg, ownSend, ownDone) });
  }

  /** A node with invalid settings registers no handler, and loses every message. */
  get hasHandler(): boolean {
    return this.handlers.length > 0;
  }

  get takesDone(): boolean {
    return this.handlers.some(({ length }) => length >= 3);
  }

  /** Call it before each input: rewiring replaces `send`, and a node may add a handler at any time. */
  renew(): void {
    const { node } = this;
    if (node.send !== this.send) [this.originalSend, node.send] = [node.send, this.send];
    if (node._inputCallback === this.input) return;
    const present = node._inputCallbacks ?? (node._inputCallback ? [node._inputCallback] : []);
    this.handlers = present.flatMap((handler) => (handler === this.input ? this.handlers : handler));
    node._inputCallbacks = null;
    node._inputCallback = this.hasHandler ? this.input : null;
  }

  /** Sends in the node's name, past its interceptor. */
  sendUnseen(messages: unknown): void {
    this.originalSend.call(this.node, messages);
  }

  /** Hands the node a message of which Node-RED knows nothing. */
  feed(msg: Message): void {
    this.runHandlers(msg, this.send, () => undefined);
  }

  /** As in Node-RED, a node with several handlers is done when all that take `done` have called it. */
  private runHandlers(msg: Message, send: Send, done: Done): void {
    const { node, handlers } = this;
    let pending = handlers.length > 1 ? handlers.filter(({ length }) => length === 3).length : 0;
    const doneLast: Done = (error) => (--pending === 0 ? done(error) : undefined);
    const doneOnce = pending > 1 ? doneLast : done;
    for (const handler of handlers) {
      try {
        handler.call(node, msg, send, doneOnce);
      } catch (error) {
        node.error(error, msg);
      }
    }
  }
}

// Knows each of a node's several messages by its content at the moment it was made. A retry may fetch a shorter list, or
// one in another order, so a position says nothing; and later nodes may add a timestamp, or swap in a reply.
import { shortDigest } from '../../../../lib/document/content-digest';
import { isObject } from '../../../../lib/model/objects';
import { isCredential } from '../../../../lib/model/records/secrets';
import { encode } from '../../../../lib/store/encoding';
import type { Message } from '../../node-red';

/** The messages that a node has made of one. */
export interface List {
  count: number;
  /** A digest of all of them so far. */
  digest: string;
  /** It is a list even if it has only one message this time. */
  certain: boolean;
  /** It was made of the stored record alone. */
  derived: boolean;
  /** It was made of a reply with a list, so a retry that makes one message too may make it of another item. */
  fetched?: boolean;
}

export interface Part {
  outer: Part | undefined;
  node: string;
  digest: string;
  index: number;
  list: List;
}

export function digestOf(content: unknown): string {
  try {
    return shortDigest(Buffer.isBuffer(content) ? content : encode(content));
  } catch {
    // It contains itself, and cannot be stored as it is either.
    return '';
  }
}

const NO_CONTENT = new Set([
  'payload',
  'topic',
  'parts',
  'headers',
  'cookies',
  'dispatch',
  'req',
  'res',
  'complete',
  'reset',
]);

/**
 * The payload, the topic, the name under which a Split has found it, and what a Function has set beside them, such as a
 * recipient. `given` is the message that the Function got. Sending clones objects, so only new ones count.
 */
export function contentOf(msg: Message, given: Message | undefined): unknown {
  const { payload, topic, parts } = msg;
  const key = (parts as { key?: unknown } | undefined)?.key;
  const isSet = ([name, value]: [string, unknown]): boolean =>
    !NO_CONTENT.has(name) &&
    !name.startsWith('_') &&
    !isCredential(name) &&
    (isObject(value) ? given?.[name] === undefined : value !== given?.[name]);
  const others = given ? Object.entries(msg).filter(isSet) : [];
  return topic === undefined && key === undefined && others.length === 0 ? payload : [payload, topic, key, others];
}

export const newList = (certain: boolean, derived: boolean): List => ({ count: 0, digest: '', certain, derived });

/** In a loop, a part takes the place of the one that the node made in the round before. */
export function addPart(list: List, digest: string, node: string, within: Part | undefined): Part {
  let outer = within;
  for (let each = within; each; each = each.outer) if (each.node === node) outer = each.outer;
  list.digest = shortDigest(list.digest + digest);
  return { outer, node, digest, index: list.count++, list };
}

/** Outermost first. */
export function chainOf(part: Part | undefined): Part[] {
  const chain: Part[] = [];
  for (let each = part; each; each = each.outer) chain.unshift(each);
  return chain;
}

export const isOneOfSeveral = ({ list }: Part): boolean => list.certain || list.count > 1;

/** Outermost first, without those that turned out to be their node's only message. */
export const partsIn = (part: Part | undefined): Part[] => chainOf(part).filter(isOneOfSeveral);

/** A Join of a whole list undoes its Split. Any other group is a part of its own, known by its members. */
export function joinParts(parts: (Part | undefined)[]): Part | undefined {
  const chains = parts.map(partsIn);
  const [first = []] = chains;
  const differs = first.findIndex((part, depth) => chains.some((chain) => chain[depth] !== part));
  const depth = chains.length === 1 ? first.length - 1 : differs === -1 ? first.length : differs;
  const outer = first[depth - 1];
  const members = [...new Set(chains.flatMap((chain) => chain[depth] ?? []))];
  if (members.every(({ list }) => list.count <= members.length)) return outer;
  const digest = digestOf(members.map((member) => member.digest).sort());
  return addPart(newList(true, false), digest, '', outer);
}

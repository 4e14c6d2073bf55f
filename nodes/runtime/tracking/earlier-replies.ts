// The replies that a message has got, for reply rules to judge after a Join, a loop or a node has put others in their place.
import type { Message } from '../node-red';
import type { CallInProgress } from './calls';
import { digestOf } from './identity/parts';
import type { Trace } from './traces/trace';

export interface KeptReply {
  msg: Message;
  call: CallInProgress;
  traces: readonly Trace[];
}

/** Those of one call, or of the last call of each message that a Join has gathered. Newest first. */
export interface Replies {
  site?: string;
  kept: KeptReply[];
  earlier?: Replies;
}

/** A request that is made again, as to ask until something is ready, takes the place of the one before. */
export function withKeptReply(earlier: Replies | undefined, site: string, reply: KeptReply): Replies {
  const [before] = earlier?.site === site ? earlier.kept : [];
  const sent = ({ call }: KeptReply): string => digestOf(call.request.payload);
  const isRepeat =
    before &&
    before.msg.responseUrl === reply.msg.responseUrl &&
    [sent(before), digestOf(before.msg.payload)].includes(sent(reply));
  return { site, kept: [reply], earlier: isRepeat ? earlier?.earlier : earlier };
}

/** In a loop, there is one for each item. */
export function repliesOfLastCall(replies: Replies | undefined): KeptReply[] {
  if (replies?.site === undefined) return replies?.kept ?? [];
  const found: KeptReply[] = [];
  for (let each: Replies | undefined = replies; each; each = each.earlier)
    if (each.site === replies.site) found.push(...each.kept);
  return found.reverse();
}

export function joinedReplies(members: (Replies | undefined)[]): Replies | undefined {
  const kept = [...new Set(members)].flatMap(repliesOfLastCall);
  return kept.length > 0 ? { kept: [...new Set(kept)] } : undefined;
}

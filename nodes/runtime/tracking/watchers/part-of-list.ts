// Decides whether a message that leaves a node is one of several.
import { reachesStore } from '../../wiring/wiring';
import type { Message } from '../../node-red';
import { attemptsOf, type MessageState } from '../message-state';
import { addPart, contentOf, digestOf, newList, sendsLists, type List } from '../parts';
import type { Hold } from './hold';
import type { WatchedNode } from './watched-node';

type Habit = 'lists' | 'may-send-several' | 'sends-one';

/** By port. */
const lists = new WeakMap<Hold, List[]>();
const habits = new WeakMap<WatchedNode, Habit>();

/** Whether a Function's message is one of a list, even where no other has been sent yet. */
function habitOf(watched: WatchedNode): Habit {
  let habit = habits.get(watched);
  if (habit) return habit;
  const { node, traits } = watched;
  const code = node.type === 'function' ? traits.reads : '';
  const loops = code && node.wires.length > 1 && node.wires.flat().some((to) => watched.wiring().reaches(to, node.id));
  habit = loops || sendsLists(code) ? 'lists' : code.includes('node.send') ? 'may-send-several' : 'sends-one';
  habits.set(watched, habit);
  return habit;
}

function leadsToFurtherRoute({ node, wiring }: WatchedNode, { caller }: MessageState, port: number): boolean {
  const reach = wiring().fromPort(node.id, port);
  return reachesStore(reach) || caller !== undefined || !wiring().graph.has(node.id);
}

/** `isPart`: the node has made it as a part of a sequence, or along with others. */
export function withPart(
  watched: WatchedNode,
  state: MessageState,
  msg: Message,
  { hold, port, isPart }: { hold: Hold | undefined; port: number; isPart: boolean },
): MessageState {
  const habit = habitOf(watched);
  if ((!isPart && habit === 'sends-one') || !leadsToFurtherRoute(watched, state, port)) return state;
  const attempts = attemptsOf(state);
  if (attempts.length === 0) return state;
  const known = (hold && lists.get(hold)) ?? [];
  if (hold) lists.set(hold, known);
  const derived = attempts.every(({ activity, attempt }) => activity.size === 0 && !attempt.claim.manual);
  const list = (known[port] ??= newList(isPart || habit === 'lists', derived));
  return {
    ...state,
    part: addPart(
      list,
      digestOf(contentOf(msg, watched.node.type === 'function' ? hold?.before : undefined)),
      watched.node.id,
      state.part,
    ),
  };
}

// The commands that wait for a commit, and which of them go into the next one.
import type { Arrival } from '../../model/protocol/arrivals';
import type { InputOf, WriteReport } from '../../model/protocol/commands';
import type { CommandRequest } from '../../model/protocol/commit';
import { MIB } from '../../model/protocol/memory';

const MOST_COMMANDS = 1000;
export const MOST_BYTES = 4 * MIB;
/** A command of up to this size goes beside a large one, and may pass those that must wait. */
const SMALL = 64 * 1024;
const OF_ATTEMPTS = new Set(['settle', 'beginWrite', 'updateWrite', 'remember']);

/** The length of the text stands for its bytes, since counting them would take a pass over it. */
export function bytesOf(arrivals: Arrival[] = []): number {
  let bytes = 0;
  for (const { record, children } of arrivals) bytes += (record?.length ?? 0) + (children ? bytesOf(children) : 0);
  return bytes;
}

function arrivalsOf({ name, input }: CommandRequest): Arrival[] {
  if (name === 'moveBacklog') return (input as InputOf<'moveBacklog'>).work?.flatMap(({ arrivals }) => arrivals) ?? [];
  if (name === 'advanceBulk') return (input as InputOf<'advanceBulk'>).work.flatMap(({ arrivals = [] }) => arrivals);
  return (input as { arrivals?: Arrival[] } | undefined)?.arrivals ?? [];
}

const routesOf = (arrivals: Arrival[] = []): string[] =>
  arrivals.flatMap(({ route, children }) => [route, ...routesOf(children)]);

const bytesOfWrites = (reports: WriteReport[]): number =>
  reports.reduce((sum, { write }) => sum + (write.request?.length ?? 0) + (write.reply?.length ?? 0), 0);

function ownBytes(command: CommandRequest): number {
  if (command.name === 'signal')
    return (command.input as InputOf<'signal'>).items.reduce((sum, { payload }) => sum + payload.length, 0);
  if (command.name === 'beginWrite' || command.name === 'updateWrite')
    return bytesOfWrites(command.input as WriteReport[]);
  if (command.name !== 'settle') return bytesOf(arrivalsOf(command));
  const { output = '', stepRecord = '' } = command.input as InputOf<'settle'>;
  return output.length + stepRecord.length;
}

export const bytesOfCommand = (command: CommandRequest): number =>
  (command.carried ?? []).reduce((sum, each) => sum + ownBytes(each), ownBytes(command));

export interface QueuedCommand extends CommandRequest {
  bytes: number;
  /** Its commit failed on an SQL error. It now gets a commit of its own, so that only the command at the root fails. */
  alone?: boolean;
  /** It can go into a commit of writes alone. */
  isPlainWrite?: boolean;
  /** Nobody waits for it. */
  isDeferred?: boolean;
}

/** Any other command may hold a reply, which must be on disk before the next write leaves, or may forbid that write. */
const letsWritesPass = ({ name, isPlainWrite, isDeferred, alone }: QueuedCommand): boolean =>
  !alone && (isPlainWrite || isDeferred || name === 'accept');

export class CommandQueue<Command extends QueuedCommand> {
  /** Of all that wait. */
  bytes = 0;
  private commands: Command[] = [];
  /** Less than the full size after a commit has failed, since its size may have been the cause. */
  private limit = { commands: MOST_COMMANDS, bytes: MOST_BYTES };

  get length(): number {
    return this.commands.length;
  }

  push(command: Command): void {
    this.commands.push(command);
    this.bytes += command.bytes;
  }

  /** Puts commands back at the front. */
  putBack(commands: Command[]): void {
    this.commands.unshift(...commands);
    for (const { bytes } of commands) this.bytes += bytes;
  }

  takeAll(): Command[] {
    this.bytes = 0;
    return this.commands.splice(0);
  }

  /** Takes the commands of the next commit: at least one, if any waits. */
  take(): Command[] {
    const { commands, limit } = this;
    let group: Command[];
    if (commands[0]?.alone) group = commands.splice(0, 1);
    else if (this.bytes <= limit.bytes) group = commands.splice(0, limit.commands);
    else group = this.takeWithinBytes();
    for (const { bytes } of group) this.bytes -= bytes;
    return group;
  }

  /** Takes the plain writes, if they may pass all other commands. Gives nothing where a commit's size is in question. */
  takeWrites(): Command[] {
    const { commands, limit } = this;
    if (this.bytes > limit.bytes || commands.length > limit.commands || !commands.every(letsWritesPass)) return [];
    const group = commands.filter(({ isPlainWrite }) => isPlainWrite);
    if (group.length > 0) this.commands = commands.filter(({ isPlainWrite }) => !isPlainWrite);
    for (const { bytes } of group) this.bytes -= bytes;
    return group;
  }

  /** Whether a route's own commands are a large part of what waits. */
  weighsOn(route: string): boolean {
    const own = this.commands.filter((command) => arrivalsOf(command)[0]?.route === route);
    return own.reduce((sum, { bytes }) => sum + bytes, 0) > MIB;
  }

  /** The next commits carry at most half of what this one did. */
  failed(group: Command[]): void {
    if (group.length < 2) return;
    const bytes = group.reduce((sum, command) => sum + command.bytes, 0);
    this.limit = { commands: Math.ceil(group.length / 2), bytes: Math.max(SMALL, Math.min(bytes, MOST_BYTES) / 2) };
  }

  committed(group: Command[]): void {
    if (group.length === 0) return;
    const { commands, bytes } = this.limit;
    this.limit = { commands: Math.min(2 * commands, MOST_COMMANDS), bytes: Math.min(2 * bytes, MOST_BYTES) };
  }

  /**
   * Small arrivals and settlements pass the large commands that must wait, so that a burst on one route does not hold
   * up the others. No arrival passes another of its own route, and nothing of an attempt passes a write's reply.
   */
  private takeWithinBytes(): Command[] {
    const { commands, limit } = this;
    const [group, left]: [Command[], Command[]] = [[], []];
    const blocked = new Set<string>();
    let isReplyLeft = false;
    const taken = { small: 0, large: 0 };
    for (const command of commands) {
      const kind = command.bytes <= SMALL ? 'small' : 'large';
      const routes = routesOf(arrivalsOf(command));
      const fits = group.length < limit.commands && (taken[kind] === 0 || taken[kind] + command.bytes <= limit.bytes);
      const mayPass =
        kind === 'small' && (command.name === 'accept' || (OF_ATTEMPTS.has(command.name) && !isReplyLeft));
      if (fits && (left.length === 0 || (mayPass && !routes.some((route) => blocked.has(route))))) {
        group.push(command);
        taken[kind] += command.bytes;
      } else {
        left.push(command);
        isReplyLeft ||= command.name === 'updateWrite';
        for (const route of routes) blocked.add(route);
      }
    }
    this.commands = left;
    return group;
  }
}

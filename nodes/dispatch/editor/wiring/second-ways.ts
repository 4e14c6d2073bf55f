// Finds where a restored wire would bring messages a second time, because another way has taken its place.
import { hasOperations, settles } from '../../../../lib/model/config/node-types';
import { isConduit, type SavedWire, type WireEnd } from '../../../../lib/model/config/snapshots';

/** Two ways may meet in these without any work being done twice. */
const HARMLESS = ['debug', 'http response'];
const isHarmless = ({ type }: WireEnd): boolean => HARMLESS.includes(type) || settles(type, true);

/** A subflow's input and outputs share its id. */
const keyOf = ({ id, exit }: WireEnd): string => (exit === undefined ? id : `${id} ${exit}`);

export class SecondWays {
  private readonly leaving: Map<string, SavedWire[]>;
  private readonly arriving: Map<string, SavedWire[]>;
  private readonly missing: Set<SavedWire>;

  /** `kept` are the wires that stay on the canvas. `isNewcomer` is true for a node that came after the snapshot. */
  constructor(
    kept: SavedWire[],
    missing: SavedWire[],
    private readonly isSaved: (wire: SavedWire) => boolean,
    private readonly isNewcomer: (id: string) => boolean,
  ) {
    this.leaving = Map.groupBy([...kept, ...missing], ({ from }) => from.id);
    this.arriving = Map.groupBy(kept, ({ to }) => keyOf(to));
    this.missing = new Set(missing);
  }

  /** The wires that get a copy of this one's messages, and take it to the same nodes or to a new dispatch or route. */
  rivalsOf(wire: SavedWire): SavedWire[] {
    const approach = new Set([wire]);
    for (const { from } of approach) for (const earlier of this.arriving.get(from.id) ?? []) approach.add(earlier);
    const forks = [...approach].flatMap(({ from, port }) =>
      (this.leaving.get(from.id) ?? []).filter(
        (other) => other.port === port && !approach.has(other) && !this.missing.has(other) && !this.isSaved(other),
      ),
    );
    const served = this.behind(wire, () => true);
    const isEntry = ![...approach].some(({ from }) => hasOperations(from)) && [...served.values()].some(hasOperations);
    const isRival = (end: WireEnd): boolean =>
      served.has(keyOf(end))
        ? !isConduit(end) && !isHarmless(end)
        : isEntry && hasOperations(end) && this.isNewcomer(end.id);
    return [...new Set(forks)].filter((fork) =>
      [...this.behind(fork, ({ type }) => type !== 'dispatch-route').values()].some(isRival),
    );
  }

  private behind({ to }: SavedWire, passes: (end: WireEnd) => boolean): Map<string, WireEnd> {
    const reached = new Map([[keyOf(to), to]]);
    for (const [key, end] of reached) {
      for (const next of passes(end) ? (this.leaving.get(key) ?? []) : []) reached.set(keyOf(next.to), next.to);
    }
    return reached;
  }
}

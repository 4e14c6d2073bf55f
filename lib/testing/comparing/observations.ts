// Compares what two runs in a sandbox have observed.
import type { Difference, Observation } from '../../model/work/recording';

/** Stands for a value that is made anew in every run. */
const VARIES = 'varies';

const variablesIn = (value = ''): string[] => value.match(/(?<=\$\{)\w+/g) ?? [];

/** Tests need no credentials, so a variable may be unset, or have the same dummy as others. */
function agree(before: string | undefined, now: string | undefined): boolean {
  if (before === now || before === VARIES) return true;
  const names = variablesIn(now);
  return variablesIn(before).some((name) => names.includes(name) || !process.env[name]);
}

/** Which fields a request has is compared with the request itself. */
function differingFields({ kind, values: before }: Observation, { values: now }: Observation): string[] {
  const names = new Set([...Object.keys(before), ...Object.keys(now)]);
  if (Object.keys(before).length === 0) return [];
  return [...names].filter(
    (name) => (kind !== 'request' || (name in before && name in now)) && !agree(before[name], now[name]),
  );
}

/** By expected observation. Those that agree are paired first, and a node may have been replaced or imported anew. */
function pairObservations(expected: Observation[], actual: Observation[]): Map<Observation, Observation> {
  const pairs = new Map<Observation, Observation>();
  const open = new Set(actual);
  const tests: ((one: Observation, other: Observation) => boolean)[] = [
    (one, other) => one.node.id === other.node.id && differingFields(one, other).length === 0,
    (one, other) => one.node.id === other.node.id,
    (one, other) => one.node.name === other.node.name && differingFields(one, other).length === 0,
    (one, other) => one.node.name === other.node.name,
    () => true,
  ];
  for (const test of tests) {
    for (const one of expected.filter((each) => !pairs.has(each))) {
      const found = open.values().find((other) => other.kind === one.kind && test(one, other));
      if (found && open.delete(found)) pairs.set(one, found);
    }
  }
  return pairs;
}

/** The first run's observations, without what the second has shown to vary. */
export function lastingOf(first: Observation[], second: Observation[]): Observation[] {
  const pairs = pairObservations(first, second);
  return first.map((one) => {
    const again = pairs.get(one)?.values ?? one.values;
    const hasSameFields = Object.keys(again).join() === Object.keys(one.values).join();
    const values = Object.entries(hasSameFields ? one.values : {});
    return {
      ...one,
      values: Object.fromEntries(values.map(([name, value]) => [name, again[name] === value ? value : VARIES])),
    };
  });
}

/** A call that has come or gone is a difference of its own, so only a timer counts without a counterpart. */
export function differingObservations(expected: Observation[], actual: Observation[]): Difference[] {
  const pairs = pairObservations(expected, actual);
  const paired = new Set(pairs.values());
  const differenceIn = (field: string, before?: Observation, now?: Observation): Difference => ({
    kind: field.startsWith('setting:') ? 'setting' : 'field',
    node: (now ?? before)?.node.name ?? '',
    field,
    expected: before?.values[field],
    actual: now?.values[field],
  });
  const timers = (all: Observation[]): Observation[] =>
    all.filter((each) => each.kind === 'timer' && !pairs.has(each) && !paired.has(each));
  return [
    ...[...pairs].flatMap(([before, now]) =>
      differingFields(before, now).map((name) => differenceIn(name, before, now)),
    ),
    ...timers(expected).map((gone) => differenceIn('setting:wait', gone, undefined)),
    ...timers(actual).map((added) => differenceIn('setting:wait', undefined, added)),
  ];
}

// Finds two rows that have changed places although one message may match both.
import type { Field } from '../../document/fields/field';
import { keysEqualTo, type EqualityKey } from '../../document/values/equality';
import { textOf } from '../../document/values/text';
import { constraintOf, excludes, type Constraint } from '../../rules/advice/implication';
import type { CompiledCondition } from '../../rules/compile';

export interface RankedRow {
  row: number;
  /** Its place in the other order. */
  rank: number;
  /** Equal for rows that do the same with a message. */
  effect: string;
  compiled: CompiledCondition[];
}

interface Candidate extends RankedRow {
  constraints: Constraint[];
  /** For each field that must equal something: the values that it may have. */
  values: Map<string, Set<EqualityKey>>;
}

type Swap = [number, number];

/** Keeps the time linear. When the steps are used up, any two rows that have changed places count. */
const STEPS = { base: 500_000, perRow: 200 };

/** A field that selects several values can meet two conditions that would otherwise exclude each other. */
const selectsOne = ({ syntax, access }: Field): boolean =>
  syntax.form === 'search' ? syntax.levels.every(({ anyDepth, name }) => !anyDepth && name !== '*') : Boolean(access);

function candidateOf(row: RankedRow): Candidate {
  const values: Candidate['values'] = new Map();
  for (const { condition, keys, values: found } of row.compiled) {
    if (!keys || !selectsOne(found.field)) continue;
    // The loosest key, which 1 shares with 1.0, and a with A.
    const loose = [condition.value].flat().map((value) => keysEqualTo(textOf(value) ?? '', true).at(-1));
    values.set(condition.field, new Set(loose));
  }
  return { ...row, values, constraints: row.compiled.map(constraintOf) };
}

function exclude(a: Constraint, b: Constraint): boolean {
  const hasOneHit = selectsOne(a.values.field);
  return a.condition.field === b.condition.field && (excludes(a, b, hasOneHit) || excludes(b, a, hasOneHit));
}

const weightOf = ({ constraints }: Candidate): number =>
  constraints.reduce((sum, { keys }) => sum + (keys?.size ?? 1), 1);

class SwapSearch {
  constructor(private steps: number) {}

  /** Splits the rows by the values of one field after another, so that few are left to compare in pairs. */
  among(rows: Candidate[], [field, ...others]: string[]): Swap | undefined {
    this.steps -= rows.length;
    if (rows.every(({ rank }, at) => rank >= (rows[at - 1]?.rank ?? rank))) return undefined;
    if (rows.every(({ effect }) => effect === rows[0]?.effect)) return undefined;
    if (field === undefined || this.steps < 0) return this.inPairs(rows);
    const parts = new Map<EqualityKey, Candidate[]>();
    for (const { values } of rows) for (const key of values.get(field) ?? []) parts.set(key, []);
    this.steps -= parts.size * rows.filter(({ values }) => !values.has(field)).length;
    if (this.steps < 0) return this.inPairs(rows);
    if (parts.size === 0) return this.among(rows, others);
    for (const row of rows) for (const key of row.values.get(field) ?? parts.keys()) parts.get(key)?.push(row);
    for (const part of parts.values()) {
      const swap = this.among(part, others);
      if (swap) return swap;
    }
    return undefined;
  }

  private inPairs(rows: Candidate[]): Swap | undefined {
    let highest = -Infinity;
    for (const [at, b] of rows.entries()) {
      highest = Math.max(highest, b.rank);
      if (b.rank === highest) continue;
      this.steps -= at;
      for (const a of rows.slice(0, at)) {
        if (a.rank <= b.rank || (a.effect === b.effect && this.steps >= 0)) continue;
        this.steps -= weightOf(a) * weightOf(b);
        const areApart = this.steps >= 0 && a.constraints.some((x) => b.constraints.some((y) => exclude(x, y)));
        if (!areApart) return [a.row, b.row];
      }
    }
    return undefined;
  }
}

/** `rows` are in the order in which they are tried. Returns the numbers of the two. */
export function findSwap(rows: RankedRow[]): Swap | undefined {
  const candidates = rows.map(candidateOf);
  const fields = new Set(candidates.flatMap(({ values }) => [...values.keys()]));
  return new SwapSearch(STEPS.base + STEPS.perRow * rows.length).among(candidates, [...fields]);
}

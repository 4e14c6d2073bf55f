// All that keeps one record from being mapped.
import { problem, type Problem } from '../model/problems/problem';
import type { CompiledField } from './compile-field';

export interface Lack {
  /** The index of the field. */
  field: number;
  problem: Problem;
}

export interface Entry {
  table: string;
  key: string;
}

export interface MissingEntry extends Entry {
  /** The indexes of the fields that need it. */
  fields: number[];
  /** All of them would wait for it. */
  waits: boolean;
}

const MOST_CAUSES_PER_FIELD = 3;
const MOST_POSITIONS = 10;

export class Lacks {
  private readonly causes = new Map<CompiledField, Map<string, { cause: Problem; positions: string[] }>>();
  private readonly entries = new Map<string, MissingEntry>();

  /** `position` counts from 0, in each list around the value. */
  add(field: CompiledField, position: number[], cause: Problem): void {
    const known = this.causes.get(field) ?? new Map<string, { cause: Problem; positions: string[] }>();
    this.causes.set(field, known);
    const key = JSON.stringify(cause);
    if (!known.has(key) && known.size < MOST_CAUSES_PER_FIELD) known.set(key, { cause, positions: [] });
    if (position.length > 0) known.get(key)?.positions.push(position.map((index) => index + 1).join('.'));
  }

  addEntry(field: CompiledField, { table, key }: Entry): void {
    const name = JSON.stringify([table, key]);
    const entry = this.entries.get(name) ?? { table, key, fields: [], waits: true };
    this.entries.set(name, entry);
    if (!entry.fields.includes(field.index)) entry.fields.push(field.index);
    entry.waits &&= field.missing === 'wait';
  }

  get missing(): MissingEntry[] {
    return [...this.entries.values()];
  }

  /** In the order of the fields. */
  get all(): Lack[] {
    const lacks = [...this.causes].flatMap(([{ index, to }, known]) =>
      [...known.values()].map(({ cause, positions }): Lack => {
        const items = positions.slice(0, MOST_POSITIONS).join(', ') + (positions.length > MOST_POSITIONS ? ', …' : '');
        const code = positions.length > 1 ? 'map-for-items' : items ? 'map-for-item' : 'map-for';
        return { field: index, problem: problem(cause.class, code, { to, ...(items && { items }) }, [cause]) };
      }),
    );
    return lacks.sort((a, b) => a.field - b.field);
  }
}

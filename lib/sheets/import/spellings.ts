// Finds the known name that a sheet spells in another letter case.
import { folded } from '../../document/values/text';
import { excerpt } from '../../model/problems/problem';
import { refuse } from '../problems';

export class Spellings {
  private readonly exact: Set<string>;
  private readonly byFolded = new Map<string, string[]>();

  constructor(names: string[]) {
    this.exact = new Set(names);
    for (const name of this.exact) {
      if (!this.byFolded.get(folded(name))?.push(name)) this.byFolded.set(folded(name), [name]);
    }
  }

  /** Returns undefined for a new name, and throws if several known ones fit. */
  find(written: string): string | undefined {
    if (this.exact.has(written)) return written;
    const names = this.byFolded.get(folded(written)) ?? [];
    return names.length > 1 ? refuse('rule-sheet-which-spelling', { names: excerpt(names.join(', ')) }) : names[0];
  }
}

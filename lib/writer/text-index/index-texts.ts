// One short step of indexing. It has the whole store locked, so every id up to the last one given out is committed.
import type { IndexWork } from '../../model/protocol/commands';
import { deleteRows } from '../../store/bulk';
import * as statements from '../../store/statements/text-blocks';
import type { TextIndexState, Totals } from '../../store/tables';
import {
  blockOf,
  DEPEND_ON_EDITION,
  EDITION,
  idsOf,
  isUsable,
  kindOf,
  KINDS,
  reachedBy,
  TEXT_KINDS,
  type TextKind,
} from '../../store/text-index/blocks';
import { ANY_TEXT, gramsOfBlock } from '../../store/text-index/grams';
import { textsOfBlock } from '../../store/text-index/texts';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { noteRemoval } from '../retention/scrub';
import type { Command } from '../transaction';
import { dropRemovedText, noteRemovals } from './stale';

/** A step begins no further block after so many milliseconds, or once it has so many characters of grams to write. */
const STEP = { time: 10, characters: 40_000, staleBlocks: 64 };

/** Once this thread has seen its own edition in the store, another one is that of an instance that has started later. */
let hasHadOwnEdition = false;

function mayIndex({ textIndex }: Totals, kind: TextKind): boolean {
  hasHadOwnEdition ||= textIndex?.edition === EDITION;
  return !textIndex || isUsable(textIndex, kind) || !hasHadOwnEdition;
}

/** Only a block whose ids have all been given out is indexed. */
const hasNewBlock = (totals: Totals, kind: TextKind): boolean =>
  reachedBy(totals.textIndex, kind) + TEXT_KINDS[kind].size <= (totals.ids[TEXT_KINDS[kind].table] ?? 0) + 1;

export async function indexWorkOf({ totals, reading }: UnitOfWork): Promise<IndexWork> {
  const state = totals.textIndex;
  if (state && (await statements.hasStaleBlocks(reading)))
    return (await statements.blocksWithRemovals(reading, 1)).length > 0 ? 'drop' : 'add';
  const isBehind = (kind: TextKind): boolean => hasNewBlock(totals, kind) || (!!state && !isUsable(state, kind));
  return KINDS.some((kind) => mayIndex(totals, kind) && isBehind(kind)) ? 'add' : undefined;
}

class Step {
  hasOutdated = false;
  private readonly endsAt = performance.now() + STEP.time;
  private readonly blocks: { id: number; grams: string }[] = [];
  private characters = 0;

  constructor(
    private readonly db: UnitOfWork,
    private readonly state: TextIndexState,
  ) {}

  /** However slow the database is, a step does one block. */
  get isFull(): boolean {
    return this.blocks.length > 0 && (this.characters >= STEP.characters || performance.now() >= this.endsAt);
  }

  async refresh(block: number): Promise<void> {
    const { reading } = this.db;
    const [grams, stored] = [await this.gramsOf(block), await statements.gramsStoredFor(reading, block)];
    const isOutdated = stored !== '' && stored !== grams;
    // Later steps drop its grams, and then come back to it.
    await (isOutdated ? noteRemovals(this.db, [block], 0) : deleteRows(reading, 'staleBlocks', [block], 'block'));
    this.hasOutdated ||= isOutdated;
    this.add(block, stored === '' ? grams : '');
  }

  async advance(kind: TextKind): Promise<void> {
    const { reading, totals } = this.db;
    const { table } = TEXT_KINDS[kind];
    // Retention may have removed millions of rows before the index was begun.
    const first = await statements.firstIdFrom(reading, table, reachedBy(this.state, kind));
    [this.state.reached[kind]] = idsOf(blockOf(kind, first ?? (totals.ids[table] ?? 0) + 1));
    while (hasNewBlock(totals, kind) && !this.isFull) {
      const block = blockOf(kind, reachedBy(this.state, kind));
      this.add(block, await this.gramsOf(block));
      this.state.reached[kind] = idsOf(block)[1] + 1;
    }
  }

  save(): Promise<void> {
    return statements.addBlocks(this.db.reading, this.blocks);
  }

  private add(id: number, grams: string): void {
    this.blocks.push({ id, grams });
    this.characters += grams.length;
  }

  private async gramsOf(block: number): Promise<string> {
    const texts = await textsOfBlock(this.db.reading, block);
    return texts ? gramsOfBlock(kindOf(block), texts) : ANY_TEXT;
  }
}

export const indexTexts: Command<'indexTexts'> = {
  first: true,
  async apply({ db }, { rest }) {
    // An erasure in the same commit has changed cases that are not saved yet.
    if (db.cases.all().length > 0) return 'drop';
    const { totals, reading, now } = db;
    const kinds = KINDS.filter((kind) => mayIndex(totals, kind));
    const state = (totals.textIndex ??= { edition: EDITION, reached: {} });
    if (kinds.some((kind) => !isUsable(state, kind))) {
      await statements.makeAllStale(reading, DEPEND_ON_EDITION);
      state.edition = EDITION;
    }
    const { hasDropped, more } = await dropRemovedText(db);
    if (hasDropped) {
      noteRemoval(db, 'retention');
      return more ? 'drop' : 'add';
    }
    const step = new Step(db, state);
    for (const kind of kinds) if (hasNewBlock(totals, kind) && !step.isFull) await step.advance(kind);
    const stale = step.isFull
      ? []
      : await statements.blocksAtRest(reading, { kinds, now, rest, limit: STEP.staleBlocks });
    for (const block of stale) if (!step.isFull) await step.refresh(block);
    const mayHaveMore = step.isFull || step.hasOutdated || stale.length === STEP.staleBlocks;
    await step.save();
    return mayHaveMore ? 'add' : undefined;
  },
};

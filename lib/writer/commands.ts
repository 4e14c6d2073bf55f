// Every change that can be made to the store. Inputs and outputs must survive a structured clone.
import { accept } from './accept';
import { saveBulk } from './bulks';
import { clearBacklog, close, reprocess } from './case-actions';
import { setAutomation } from './routes';
import { cancelRun, endReading, failRun, setCursor, startRun, storeRecords } from './runs';
import { settle } from './settle';
import { changeDraft } from './snapshots';
import type { Command } from './transaction';

/** Its answer says that every command before it has been committed. */
const nothing: Command<undefined, void> = { apply: () => Promise.resolve() };

export const commands = {
  nothing,
  accept,
  settle,
  reprocess,
  close,
  clearBacklog,
  saveBulk,
  setAutomation,
  startRun,
  storeRecords,
  endReading,
  failRun,
  cancelRun,
  setCursor,
  changeDraft,
};

export type CommandName = keyof typeof commands;
export type InputOf<Name extends CommandName> = Parameters<(typeof commands)[Name]['apply']>[1];
export type OutputOf<Name extends CommandName> = Awaited<ReturnType<(typeof commands)[Name]['apply']>>;

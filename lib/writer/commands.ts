import type { CommandName } from '../model/commands';
import { accept } from './accept';
import { saveBulk } from './bulks';
import { clearBacklogChunk, close, reprocess } from './case-actions';
import { setAutomation } from './routes';
import { cancelRun, endReading, failRun, setCursor, startRun, storeRecords } from './runs';
import { settle } from './settle';
import { changeDraft } from './snapshots';
import type { Command } from './transaction';

const nothing: Command<'nothing'> = { apply: () => Promise.resolve() };

export const commands: { [Name in CommandName]: Command<Name> } = {
  nothing,
  accept,
  settle,
  reprocess,
  close,
  clearBacklog: clearBacklogChunk,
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

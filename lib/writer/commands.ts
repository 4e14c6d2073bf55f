import type { CommandName } from '../model/commands';
import { removeAlerts } from './alerts';
import { closeBacklog, moveBacklog, recallClaims } from './backlog';
import { adoptBulk, advanceBulk, cancelBulk, releaseBulk, saveBulk, startBulk } from './bulks';
import { approve, assign, close, comment, defer, reprocess } from './case-actions';
import { erase } from './erase';
import { giveBack } from './give-back';
import { reorder } from './reorder';
import { resend } from './resend';
import { setAutomation } from './routes';
import { cancelRun, endReading, failRun, notePageRetry, setCursor, startRun, storeRecords } from './runs';
import { settle } from './settle';
import { checkShrinking } from './shrinking';
import { changeDraft } from './snapshots';
import { acceptNews, signalNews } from './topics';
import type { Command } from './transaction';
import { noteVanished } from './vanished';
import { abandonStep } from './waits';

const nothing: Command<'nothing'> = { apply: () => Promise.resolve() };

export const commands: { [Name in CommandName]: Command<Name> } = {
  nothing,
  accept: acceptNews,
  settle,
  giveBack,
  reprocess,
  approve,
  signal: signalNews,
  abandonStep,
  defer,
  assign,
  comment,
  erase,
  removeAlerts,
  resend,
  close,
  recallClaims,
  closeBacklog,
  moveBacklog,
  reorder,
  startBulk,
  adoptBulk,
  advanceBulk,
  saveBulk,
  releaseBulk,
  cancelBulk,
  setAutomation,
  startRun,
  storeRecords,
  notePageRetry,
  checkShrinking,
  noteVanished,
  endReading,
  failRun,
  cancelRun,
  setCursor,
  changeDraft,
};

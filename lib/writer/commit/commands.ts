import type { CommandName } from '../../model/protocol/commands';
import { acceptNews, signalNews } from '../accept/mqtt-topics';
import { acceptFile, beginFile, endFile, stagePart, storePart } from '../accept/staged-files';
import { announce, removeAlerts } from '../alerts/alerts';
import { requeue } from '../attempts/requeue';
import { settle } from '../attempts/settle';
import { beginWrite, updateWrite } from '../calls/record';
import { approve, assign, close, comment, defer, reprocess } from '../cases/actions';
import { closeBacklog, moveBacklog, recallClaims } from '../cases/backlog';
import { adoptBulk, advanceBulk, cancelBulk, releaseBulk, saveBulk, startBulk } from '../cases/bulks';
import { resend } from '../cases/resend';
import { abandon } from '../deploy/abandon';
import { setAutomation } from '../deploy/register';
import { changeDraft } from '../deploy/snapshots';
import { erase } from '../erasure/erase';
import { reorder } from '../ordering/reorder';
import { cancelRun, endReading, failRun, notePageRetry, setCursor, startRun, storeRecords } from '../runs/runs';
import { checkShrinking } from '../runs/shrinking';
import { noteVanished } from '../runs/vanished';
import { cancel, release } from '../steps/interventions';
import { saveEntries } from '../tables/entries';
import { remember } from '../tables/remember';
import { leaseGrant, saveGrant } from '../targets/grants';
import { pauseConnection, reportTargets } from '../targets/reports';
import { indexTexts } from '../text-index/index-texts';
import type { Command } from '../transaction';

const nothing: Command<'nothing'> = { apply: () => Promise.resolve() };

const commands: { [Name in CommandName]: Command<Name> } = {
  nothing,
  accept: acceptNews,
  beginFile,
  stagePart,
  acceptFile,
  storePart,
  endFile,
  settle,
  beginWrite,
  updateWrite,
  requeue,
  reportTargets,
  pauseConnection,
  leaseGrant,
  saveGrant,
  saveEntries,
  remember,
  reprocess,
  approve,
  signal: signalNews,
  abandon,
  cancel,
  release,
  defer,
  assign,
  comment,
  erase,
  indexTexts,
  announce,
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

export const commandFor = (name: CommandName): Command<CommandName> => commands[name];

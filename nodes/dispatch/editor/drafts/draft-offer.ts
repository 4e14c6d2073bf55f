// Offers the draft that the user left behind, when the editor has loaded.
import type { DraftView } from '../../../../lib/model/api/views/snapshots';
import { messageOf } from '../../../../lib/model/problems/problem';
import { callApi } from '../../../editor/api';
import { element, notice } from '../../../editor/controls/controls';
import { RED } from '../../../editor/red';
import { language } from '../../../editor/texts';
import { text } from '../node';
import { planDraftRestore } from './restore';
import { adoptEdits, mayKeepDraft } from './saved-draft';

const MOST_SHOWN = 5;

const warn = (sentence: string): void =>
  void RED.notify(element('p', '', sentence), { type: 'warning', timeout: 15_000 });

function summaryOf({ nodes, removals, savedAt, changes, overtaken }: DraftView): JQuery {
  const time = new Date(savedAt ?? 0).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'short' });
  const lines = changes.slice(0, MOST_SHOWN).map((change) => `${change.nodeName}: ${change.text}`);
  if (changes.length > MOST_SHOWN) lines.push(text('rules.more', { total: changes.length - MOST_SHOWN }));
  return element('div', 'dispatch-draft-offer').append(
    element('p', '', text('draft.offer', { time })),
    element('ul').append(lines.map((line) => element('li', '', line))),
    overtaken.length > 0 ? notice('warning', text('draft.overtaken', { nodes: overtaken.join(', ') })) : [],
    planDraftRestore(nodes, removals)
      .gaps.slice(0, MOST_SHOWN)
      .map((gap) => notice('warning', gap)),
  );
}

const idsIn = ({ nodes, removals }: DraftView): string[] =>
  [...nodes, ...removals.map(({ node }) => node)].map(({ canvas }) => canvas.id);

/** A node that the user has cut out stays out. One that a later deploy may have put in is left where it is. */
function restore(draft: DraftView): void {
  const plan = planDraftRestore(draft.nodes, draft.removals);
  const cuts = draft.overtaken.length === 0;
  plan.apply(cuts);
  adoptEdits(idsIn(draft));
  plan.gaps.slice(0, MOST_SHOWN).forEach(warn);
  if (!cuts && plan.inTheWay.length > 0) warn(text('draft.kept', { nodes: plan.inTheWay.join(', ') }));
}

function offer(draft: DraftView): void {
  const closingAfter = (act: () => unknown) => (): void => {
    Promise.resolve()
      .then(act)
      .then(
        () => notification.close(),
        (error: unknown) => warn(messageOf(error)),
      );
  };
  const discard = (): Promise<unknown> => callApi('draft/discard', { nodes: idsIn(draft) });
  const notification = RED.notify(summaryOf(draft), {
    fixed: true,
    buttons: [
      { text: text('draft.later'), click: () => notification.close() },
      { text: text('draft.discard'), click: closingAfter(discard) },
      { text: text('draft.restore'), class: 'primary', click: closingAfter(() => restore(draft)) },
    ],
  });
}

export function offerSavedDraft(): void {
  RED.events.on('flows:loaded', () => {
    if (!mayKeepDraft()) return;
    // Where the store is away, the nodes say so, and the draft is offered the next time.
    callApi('draft').then(
      (draft) => draft.changes.length > 0 && offer(draft),
      () => undefined,
    );
  });
}

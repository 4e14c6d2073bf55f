// Proposes the rows from a sample of the target. Rows that have a source stay as they are.
import { messageOf } from '../../../lib/model/problems/problem';
import { callApi } from '../../editor/api';
import { button, element, inputText, notice } from '../../editor/controls/controls';
import { text } from './node';
import type { Row } from './row';
import type { Rows } from './rows';

function report(rows: Rows, proposed: Row[]): void {
  const note = $('#dispatch-map-proposal-note').empty();
  const unpaired = proposed.filter((row) => !row.hasSource);
  const counts = { proposed: proposed.length, paired: proposed.length - unpaired.length };
  note.append(
    element('span', 'dispatch-muted', proposed.length > 0 ? text('propose.done', counts) : text('propose.none')),
  );
  const removeUnpaired = (): void => {
    for (const row of unpaired) if (!row.hasSource) rows.remove(row);
    note.empty();
  };
  if (unpaired.length > 0) note.append(button('eraser', text('propose.removeUnpaired'), removeUnpaired));
}

async function propose(rows: Rows, payload: string): Promise<void> {
  const { format, delimiter, fields } = await callApi('map/propose', {
    target: inputText($('#dispatch-map-target')),
    payload,
  });
  $('#node-input-format').val(format);
  if (delimiter) $('#node-input-delimiter').val(delimiter);
  const isReplaced = ({ field: { to }, hasSource }: Row): boolean =>
    !hasSource && (!to || fields.some((field) => field.to === to));
  for (const row of rows.all.filter(isReplaced)) rows.remove(row);
  const present = new Set(rows.all.map((row) => row.field.to));
  report(rows, rows.add(fields.filter(({ to }) => !present.has(to))));
  $('#dispatch-map-proposal').prop('hidden', true);
}

/** Returns the button that opens the box for the sample. */
export function proposalButton(rows: Rows, payload: () => string): JQuery {
  const box = $('#dispatch-map-proposal');
  const fail = (error: unknown): void =>
    void $('#dispatch-map-proposal-note')
      .empty()
      .append(notice('error', messageOf(error)));
  $('#dispatch-map-proposal-actions').append(
    button('check', text('propose.go'), () => void propose(rows, payload()).catch(fail)),
  );
  return button('magic', text('propose.open'), () => {
    box.prop('hidden', !box.prop('hidden'));
    $('#dispatch-map-target').trigger('focus');
  });
}

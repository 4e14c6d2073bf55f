// The rows under Remember, in the form of a call, step or result node.
import { IN_REPLY, rememberRows, type RememberRow } from '../../../lib/model/work/remember';
import { callApi } from '../api';
import { button, element, iconButton, inputText, notice, textInput } from '../controls/controls';
import { withPickList } from '../controls/field-input';
import { RED } from '../red';
import { replyFields } from '../reply-rules/fields';
import type { FieldChoice } from '../samples';
import './rows.css';
import { findingsIn, rememberProblems, text } from './validation';

const PARTS = ['table', 'key', 'value'] as const;
const EXAMPLES: RememberRow = { table: 'erp-orders', key: 'msg:dispatch.key', value: `${IN_REPLY}id` };

type Choices = Record<keyof RememberRow, () => FieldChoice[]>;

/** They are a convenience, so a failure leaves none. */
function tableNames(): () => FieldChoice[] {
  let names: FieldChoice[] = [];
  const load = async (): Promise<void> => {
    const { items } = await callApi('tables');
    names = items.map(({ name, size }) => ({ field: name, example: String(size) }));
  };
  if (RED.user.hasPermission('dispatch.tables.read')) load().catch(() => undefined);
  return () => names;
}

function choicesFor(node: string, recordFields: () => FieldChoice[]): Choices {
  const ofReply = replyFields(node);
  const inReply = (): FieldChoice[] =>
    ofReply()
      .filter(({ field }) => !field.startsWith('msg:'))
      .map(({ field, example }) => ({ field: IN_REPLY + field.replace(/^\$\.(?=\w)/, ''), example }));
  const inMessage = (): FieldChoice[] => [
    { field: EXAMPLES.key, example: text('remember.businessKey') },
    ...recordFields(),
  ];
  return {
    table: tableNames(),
    key: () => [...inMessage(), ...inReply()],
    value: () => [...inReply(), ...inMessage()],
  };
}

function rowsIn(rows: JQuery): RememberRow[] {
  const inputs = rows.toArray().map((row) => $(row).find('input'));
  return rememberRows(inputs.map((own) => Object.fromEntries(PARTS.map((part, at) => [part, inputText(own.eq(at))]))));
}

function rowFor(saved: RememberRow, choices: Choices): JQuery {
  const row = element('div', 'dispatch-remember');
  for (const part of PARTS) {
    const input = textInput(text(`remember.${part}`), saved[part]).attr('placeholder', EXAMPLES[part]);
    row.append(element('div').append(element('span', 'dispatch-muted', text(`remember.${part}`)), input));
    const titles = part === 'table' ? { pick: text('remember.pickTable'), none: text('remember.noTables') } : undefined;
    withPickList(input, choices[part], titles);
  }
  const complaints = element('div', 'dispatch-hint');
  row.append(
    iconButton('remove', text('remember.remove'), () => void row.remove()),
    complaints,
  );
  const explain = (): void => {
    const findings = rowsIn(row).flatMap(findingsIn);
    complaints.empty().append(findings.map((found) => notice(found.level, found.text)));
  };
  explain();
  return row.on('input change keyup', explain);
}

/** Fills `#dispatch-remember`. Returns the function that reads the rows. Untouched ones keep their saved form. */
export function showRemember(
  node: { id: string; remember?: unknown },
  recordFields: () => FieldChoice[] = () => [],
): () => unknown {
  const shown = rememberRows(node.remember);
  let choices: Choices | undefined;
  const row = (saved: RememberRow): JQuery => rowFor(saved, (choices ??= choicesFor(node.id, recordFields)));
  const list = element('div').append(shown.map(row));
  const add = (): void =>
    void row({ table: '', key: '', value: '' }).appendTo(list).find('input').first().trigger('focus');
  $('#dispatch-remember').append(
    element('div', 'dispatch-hint', text('remember.hint')),
    list,
    button('plus', text('remember.add'), add),
  );
  return () => {
    const rows = rowsIn(list.children());
    const isUntouched = JSON.stringify(rows) === JSON.stringify(shown);
    return isUntouched && rememberProblems(node.remember).length === 0 ? node.remember : rows;
  };
}

// The source on the left, the fields in the middle, and the result on the right, which follows each keystroke.
import { isFieldList, MAP_CHOICES, tidiedField } from '../../../lib/model/config/map-fields';
import { isBlank, SETTINGS } from '../../../lib/model/config/node-settings';
import { canonical } from '../../../lib/model/config/snapshots';
import { latest } from '../../dispatch/editor/latest';
import { callApi } from '../../editor/api';
import { button, fillSelect, inputText, option } from '../../editor/controls/controls';
import { RED } from '../../editor/red';
import { prefixedFields } from '../../editor/samples';
import { explainFindings, finding, type Finding } from '../../editor/validation/findings';
import { showDuration } from '../../step/editor/duration';
import './form.css';
import { text, type MapNode } from './node';
import { Outline } from './outline';
import { proposalButton } from './proposal';
import { ResultPane } from './result';
import { Rows } from './rows';
import { SourcePane } from './source';
import { validInto, validWaitLimit } from './validation';

export interface MapForm {
  /** Those that have no input of Node-RED's. */
  settings(): Partial<MapNode>;
  resize(height: number): void;
}

/** A larger record is tried once the typing pauses. */
const LARGE_RECORD = 50_000;
const DELIMITER_NAMES: Record<string, string> = { ',': 'comma', ';': 'semicolon', tab: 'tab', '|': 'bar' };
const PATTERNS = {
  number: ['0', '0.00', '0.000', '0,00', '#,##0.00', '#.##0,00'],
  date: ['YYYY-MM-DD', 'DD.MM.YYYY', 'YYYYMMDD', 'DD.MM.YYYY HH:mm Europe/Berlin', 'iso UTC', 'unix', 'odata'],
};

const typed = (property: string): string => inputText($(`#node-input-${property}`));

function settingFindings(): Finding[] {
  return Object.entries({ into: validInto, waitLimit: validWaitLimit }).flatMap(([name, validate]) => {
    const verdict = validate.call(undefined, typed(name), {});
    return finding(name, verdict !== true && String(verdict));
  });
}

function showSettings(node: MapNode): void {
  fillSelect($('#node-input-format'), MAP_CHOICES.format, (format) => format.toUpperCase(), node.format);
  fillSelect(
    $('#node-input-delimiter'),
    MAP_CHOICES.delimiter,
    (each) => text(`delimiter.${DELIMITER_NAMES[each]}`),
    node.delimiter,
  );
  showDuration('waitLimit', SETTINGS['dispatch-map'].waitLimit);
  explainFindings(settingFindings);
  for (const [kind, patterns] of Object.entries(PATTERNS))
    $(`#dispatch-map-${kind}-patterns`).append(patterns.map((pattern) => option(pattern, '')));
  // The names are a convenience, so a failure leaves none.
  if (RED.user.hasPermission('dispatch.tables.read'))
    callApi('tables').then(
      ({ items }) => $('#dispatch-map-tables').append(items.map(({ name }) => option(name, ''))),
      () => undefined,
    );
}

export function openForm(node: MapNode): MapForm {
  showSettings(node);
  const saved = isFieldList(node.fields) ? node.fields : [];
  const outline = new Outline((field) => rows.pick(field, typed('format')));
  const rows = new Rows(saved, () => outline.choices);
  const source = new SourcePane(node);
  const result = new ResultPane();
  $('#dispatch-map-actions').append(
    proposalButton(rows, () => source.message.payload),
    button('plus', text('fields.add'), () => rows.addEmpty()),
  );

  const preview = latest(
    async () => {
      const [shown, { message }, format] = [rows.all, source, typed('format')];
      const fields = shown.map((row) => row.field);
      const map = { fields, format, delimiter: typed('delimiter'), keep: $('#node-input-keep').is(':checked') };
      const view = await callApi('map/preview', { map, ...message, node: node.id, flow: node.z, group: node.g });
      return { view, shown, message, map };
    },
    ({ view, shown, message: { payload, headers }, map }) => {
      for (const [index, row] of shown.entries()) row.show(view.findings.filter(({ field }) => field === index));
      const choices = [...view.sourceFields, ...prefixedFields('header', headers)];
      outline.show(choices, new Set(map.fields.map(({ from }) => from)));
      result.show(view, map.format, !isBlank(payload));
    },
    (cause) => result.fail(cause),
  );
  const refresh = (): void => {
    $('#dispatch-map-delimiter').prop('hidden', typed('format') !== 'csv');
    $('#dispatch-map-wait').prop('hidden', !rows.all.some(({ field }) => field.missing === 'wait'));
    if (source.message.payload.length > LARGE_RECORD) preview.soon();
    else preview.now();
  };
  const form = $('.dispatch-map').on('input change', refresh);
  refresh();

  return {
    settings() {
      const fields = rows.all
        .map((row) => row.field)
        .filter(({ to, from, value, expression }) => to || from || value || expression);
      const isSame = canonical(fields) === canonical(saved.map(tidiedField));
      return { ...source.toSave(), ...(!isSame && { fields }) };
    },
    resize: (height) => void form.css('height', height),
  };
}

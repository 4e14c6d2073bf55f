// The record that the map is tried on. It stays out of the flow unless the designer asks.
import { isJsonObject, tryParseJson } from '../../../lib/model/objects';
import { messageOf } from '../../../lib/model/problems/problem';
import { element, inputText, notice, option } from '../../editor/controls/controls';
import { payloadText } from '../../editor/samples';
import { recentRecords, storedRecord } from './history';
import { text, type MapNode } from './node';

export interface SourceMessage {
  payload: string;
  msg: Record<string, unknown>;
  headers: Record<string, unknown>;
}

const VIEWS = ['fields', 'text'] as const;
/** By node, for as long as the page is open. */
const pasted = new Map<string, [payload: string, properties: string]>();

export class SourcePane {
  readonly #payload = $('#dispatch-map-payload');
  readonly #properties = $('#dispatch-map-properties');
  readonly #records = $('#dispatch-map-records');
  readonly #keep = $('#dispatch-map-keep-sample');
  readonly #note = $('#dispatch-map-source-note');
  readonly #node: MapNode;
  #headers: Record<string, unknown> = {};

  constructor(node: MapNode) {
    this.#node = node;
    for (const view of VIEWS)
      element('button', 'red-ui-button red-ui-button-small toggle', text(`source.${view}`))
        .attr({ type: 'button', 'data-shows': view })
        .on('click', () => this.#show(view))
        .appendTo('#dispatch-map-views');
    this.#usePasted();
    this.#payload.add(this.#properties).on('input', () => this.#edited());
    this.#payload.on('paste', () => setTimeout(() => this.#payload.prop({ scrollTop: 0, scrollLeft: 0 })));
    this.#records.attr('aria-label', text('source.history')).on('input', () => {
      this.#load().catch((error: unknown) => this.#say(messageOf(error)));
    });
    this.#offerHistory().catch((error: unknown) => this.#say(messageOf(error)));
  }

  get message(): SourceMessage {
    const msg = tryParseJson(inputText(this.#properties));
    return { payload: inputText(this.#payload), msg: isJsonObject(msg) ? msg : {}, headers: this.#headers };
  }

  /** The node's properties for what may go into the flow. Looking at a stored record does not drop the kept one. */
  toSave(): Pick<MapNode, 'sample' | 'sampleProperties'> {
    if (this.#keep.is(':checked'))
      return { sample: inputText(this.#payload), sampleProperties: inputText(this.#properties) };
    const isDropped = this.#node.sample === inputText(this.#payload) && this.#node.sample !== '';
    return isDropped ? { sample: '', sampleProperties: '' } : {};
  }

  #usePasted(): void {
    const { id, sample = '', sampleProperties = '' } = this.#node;
    const [payload, properties] = pasted.get(id) ?? [sample, sampleProperties];
    this.#fill(payload, properties, {});
    this.#keep.prop('checked', sample !== '' && payload === sample);
  }

  #fill(payload: string, properties: string, headers: Record<string, unknown>): void {
    this.#headers = headers;
    this.#note.empty();
    this.#properties.val(properties);
    this.#payload.val(payload).trigger('change');
    this.#show(payload ? 'fields' : 'text');
  }

  #edited(): void {
    const properties = inputText(this.#properties);
    pasted.set(this.#node.id, [inputText(this.#payload), properties]);
    this.#records.val('');
    this.#note.empty();
    if (properties.trim() && !isJsonObject(tryParseJson(properties))) this.#say(text('source.badProperties'));
  }

  async #offerHistory(): Promise<void> {
    const choices = await recentRecords(this.#node);
    if (!choices[0]) return;
    const options = choices.map(({ id, label }) => option(String(id), label));
    const stored = element('optgroup').attr('label', text('source.history')).append(options);
    this.#records.append(option('', text('source.pasted')), stored).prop('hidden', false);
    if (inputText(this.#payload)) return;
    this.#records.val(choices[0].id);
    await this.#load();
  }

  async #load(): Promise<void> {
    const id = inputText(this.#records);
    if (!id) return this.#usePasted();
    const record = await storedRecord(Number(id));
    if (id !== inputText(this.#records)) return;
    if (!record || record.withheld || record.format === 'bytes') return this.#say(text('source.unreadable'));
    this.#keep.prop('checked', false);
    const properties = Object.keys(record.properties).length > 0 ? payloadText(record.properties) : '';
    this.#fill(payloadText(record.payload), properties, record.headers);
  }

  #show(shown: (typeof VIEWS)[number]): void {
    for (const view of VIEWS) {
      $(`#dispatch-map-source [data-view=${view}]`).prop('hidden', view !== shown);
      $(`#dispatch-map-views [data-shows=${view}]`)
        .toggleClass('selected', view === shown)
        .attr('aria-pressed', String(view === shown));
    }
  }

  #say(problem: string): void {
    this.#note.empty().append(notice('error', problem));
  }
}

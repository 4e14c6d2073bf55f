// The list of the map's fields.
import type { MapField } from '../../../lib/model/config/map-fields';
import type { FieldChoice } from '../../editor/samples';
import { Row, type RowHost } from './row';
import { suggestedTarget } from './suggest';

export class Rows implements RowHost {
  readonly #list = $('#dispatch-map-rows');
  /** The one that a field picked from the source goes to. */
  #current: Row | undefined;

  constructor(
    fields: MapField[],
    readonly choices: () => FieldChoice[],
  ) {
    this.add(fields);
    this.#list.sortable({ axis: 'y', handle: '.dispatch-map-handle', cancel: '', update: () => this.#changed() });
    this.#list.on('focusin', '.dispatch-map-row', ({ currentTarget }) =>
      this.#choose($(currentTarget as HTMLElement).data('row') as Row),
    );
  }

  get all(): Row[] {
    return this.#list
      .children('.dispatch-map-row')
      .toArray()
      .flatMap((row) => ($(row).data('row') as Row | undefined) ?? []);
  }

  add(fields: MapField[]): Row[] {
    const rows = fields.map((field) => new Row(field, this));
    this.#list.append(rows.map((row) => row.element));
    this.#changed();
    return rows;
  }

  addEmpty(): void {
    this.add([{}])[0]?.to.trigger('focus');
  }

  /** Gives the field to the row that is being edited, or else to a new one. */
  pick(field: string, format: string): void {
    const others = this.all.map((row) => row.field);
    const row = this.#current ?? (this.add([{}])[0] as Row);
    if (!row.field.to) row.to.val(suggestedTarget(field, format, others));
    row.take(field);
    row.element[0]?.scrollIntoView({ block: 'nearest' });
    if (row.origin !== 'value') this.#choose(undefined);
  }

  remove(row: Row): void {
    if (row === this.#current) this.#choose(undefined);
    row.element.remove();
    this.#changed();
  }

  move({ element }: Row, by: number): void {
    if (by < 0) element.after(element.prev());
    else element.before(element.next());
    this.#changed();
  }

  #choose(row: Row | undefined): void {
    this.#current?.element.removeClass('dispatch-map-current');
    this.#current = row;
    row?.element.addClass('dispatch-map-current');
  }

  #changed(): void {
    $('#dispatch-map-empty').prop('hidden', this.#list.children().length > 0);
    this.#list.trigger('change');
  }
}

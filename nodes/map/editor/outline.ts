// The source record as a tree of fields, each of which is picked with a click.
import { element, inputText } from '../../editor/controls/controls';
import type { FieldChoice } from '../../editor/samples';

/** The field above it, and its own name. */
const LAST_NAME = /^(.*?)(?:[./]|(?=\['))?((?:\['(?:[^'\\]|\\.)*'\]|[^./[\]]+)(?:\[\*\])*)$/;

export class Outline {
  choices: FieldChoice[] = [];
  readonly #box = $('#dispatch-map-outline');
  readonly #search = $('#dispatch-map-search');
  #shown = '';

  constructor(pick: (field: string) => void) {
    this.#box.on('click', 'button', ({ currentTarget }) => pick((currentTarget as HTMLElement).title));
    this.#search.on('input change', (event) => {
      event.stopPropagation();
      this.#filter();
    });
  }

  /** `used` are the fields that the map reads. */
  show(choices: FieldChoice[], used: Set<string | undefined>): void {
    this.choices = choices;
    const shown = JSON.stringify(choices);
    if (shown !== this.#shown) this.#draw();
    this.#shown = shown;
    for (const button of this.#box.children()) button.classList.toggle('dispatch-map-used', used.has(button.title));
  }

  #draw(): void {
    const depths = new Map<string, number>();
    const fields = new Set(this.choices.map(({ field }) => field));
    const lines = this.choices.flatMap(({ field, example }) => {
      if (fields.has(`${field}[*]`)) return [];
      const [, parent = '', name = field] = LAST_NAME.exec(field) ?? [];
      const depth = (depths.get(parent) ?? -1) + 1;
      depths.set(field, depth);
      return element('button')
        .attr({ type: 'button', title: field, 'aria-label': field })
        .css('padding-left', 14 + 12 * depth)
        .append(element('span', 'dispatch-code', depth > 0 ? name : field), element('span', 'dispatch-muted', example));
    });
    this.#box.empty().append(lines);
    this.#filter();
  }

  #filter(): void {
    const sought = inputText(this.#search).trim().toLowerCase();
    const matches = this.choices.filter(({ field, example }) => `${field} ${example}`.toLowerCase().includes(sought));
    for (const button of this.#box.children())
      button.hidden = !matches.some(({ field }) => field.startsWith(button.title));
  }
}

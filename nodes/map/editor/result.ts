// What the map makes of the record.
import type { MapPreviewView } from '../../../lib/model/api/views/mapping';
import { element, icon, notice } from '../../editor/controls/controls';
import { text } from './node';

const LONGEST_SHOWN = 50_000;

/** The map writes no text beside elements, and escapes every `<` in a text, so each tag can begin a line. */
function indented(xml: string): string {
  let depth = 0;
  const lines = xml.split(/(?<=>)\s*(?=<)/).map((line) => {
    if (line.startsWith('</')) depth = Math.max(0, depth - 1);
    const shown = '  '.repeat(depth) + line;
    if (/^<[^/?!][^<]*(?<!\/)>$/.test(line)) depth++;
    return shown;
  });
  return lines.join('\n');
}

export class ResultPane {
  readonly #output = $('#dispatch-map-output');
  readonly #verdict = $('#dispatch-map-verdict');
  #lines: Set<string> | undefined;

  /** The lines that have changed light up for a moment. */
  show({ result, error, findings }: MapPreviewView, format: string, hasRecord: boolean): void {
    if (result === null) return this.fail(error, text(hasRecord ? 'result.noFields' : 'result.noRecord'));
    const shown = result.length > LONGEST_SHOWN ? `${result.slice(0, LONGEST_SHOWN)}…` : result;
    const lines = (format === 'xml' ? indented(shown) : shown).trimEnd().split(/\r?\n/);
    const bare = (line: string): string => line.replace(/,$/, '');
    const isNew = (line: string): boolean => this.#lines?.has(bare(line)) === false;
    this.#output
      .empty()
      .append(lines.map((line) => element('span', isNew(line) ? 'dispatch-map-new' : '', `${line}\n`)));
    this.#lines = new Set(lines.map(bare));
    const kind = (['mistake', 'lack', 'entry'] as const).find((each) => findings.some((found) => found.kind === each));
    const count = new Set(findings.map(({ field }) => field)).size;
    const complete = element('span', 'dispatch-notice dispatch-success').append(
      icon('check'),
      element('span', '', text('result.complete')),
    );
    this.#verdict
      .empty()
      .append(kind ? notice(kind === 'mistake' ? 'error' : 'warning', text('result.open', { count })) : complete);
  }

  fail(error: string | undefined, hint = ''): void {
    this.#lines = undefined;
    this.#verdict.empty();
    this.#output
      .empty()
      .append(
        element('div', 'dispatch-map-instead').append(
          error ? notice('error', error) : element('span', 'dispatch-muted', hint),
        ),
      );
  }
}

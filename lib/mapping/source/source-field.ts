// A field of the source, cut into steps, so that it can be read from an item of a list as well as from the top.
import { follow, plainKeys } from '../../document/fields/accessor';
import { compileField, type Field, type Subject } from '../../document/fields/field';
import type { FieldSyntax, Level } from '../../document/fields/field-syntax';
import { compilePath } from '../../document/fields/path';
import type { PathStep } from '../../document/fields/path-syntax';
import { search } from '../../document/fields/xml-search';
import type { XmlElement } from '../../document/formats/xml-tree';

export interface Step {
  /** Equal for equal steps. */
  key: string;
  /** `all` for `[*]`, and `some` for a filter, a slice or the like. */
  selects: 'one' | 'all' | 'some';
}

type Select = (start: unknown) => unknown[];

const ITSELF: Level = { name: '*', anyDepth: false };

function pathSteps(steps: PathStep[]): Step[] {
  return steps.map((step, index) => {
    const isOne = plainKeys([step]) ? steps[index - 1]?.kind !== 'descend' : step.kind === 'descend';
    return { key: JSON.stringify(step), selects: isOne ? 'one' : step.kind === 'all' ? 'all' : 'some' };
  });
}

/** XML has no lists, so `[*]` may mark the element that repeats. */
function searchSteps(levels: Level[], text: string): Step[] {
  const written = text.split('/').filter(Boolean);
  return levels.map((level, index) => ({
    key: JSON.stringify(level),
    selects: written[index]?.includes('[*]') ? 'all' : 'one',
  }));
}

function pathSelector(steps: PathStep[]): Select {
  const keys = plainKeys(steps);
  if (keys) {
    return (start) => {
      const value = follow(start, keys);
      return value === undefined ? [] : [value];
    };
  }
  const select = compilePath(steps);
  const isWildcard = steps.length === 1 && steps[0]?.kind === 'all';
  return isWildcard ? (start) => (Array.isArray(start) ? start : select(start)) : select;
}

function searchSelector(levels: Level[], fromTop: boolean, attribute?: string): Select {
  const all = fromTop ? levels : [ITSELF, ...levels];
  return (start) => (start ? search(start as XmlElement, all, attribute) : []);
}

export class SourceField {
  readonly text: string;
  readonly field: Field;
  readonly form: FieldSyntax['form'];
  readonly steps: Step[];
  /** It begins with `..`, and so finds its name at any depth of JSON. */
  readonly descends: boolean;
  /** For each step. `.*` reads an object's values, and no list. */
  private readonly readsList: boolean[];
  private readonly rests: Select[] = [];
  private readonly singles: Select[] = [];

  /** Throws if it is malformed. */
  constructor(text: string) {
    this.text = text.trim();
    this.field = compileField(this.text.startsWith('/') ? this.text.replaceAll('[*]', '') : this.text);
    const { syntax } = this.field;
    this.form = syntax.form;
    if (syntax.form === 'search') this.steps = searchSteps(syntax.levels, this.text);
    else this.steps = syntax.form === 'header' ? [] : pathSteps(syntax.steps);
    const kinds = 'steps' in syntax ? syntax.steps.map(({ kind }) => kind) : [];
    this.descends = syntax.form === 'path' && kinds[0] === 'descend';
    this.readsList = kinds.map(
      (kind, index) =>
        kinds[index - 1] !== 'descend' && (kind === 'filter' || (kind === 'all' && !text.includes('.*'))),
    );
  }

  /** What its first step starts from. */
  top(subject: Subject): unknown {
    const { document } = subject;
    if (this.form === 'msg') return subject.msg;
    if (this.form === 'header') return this.field.access?.(subject);
    if (document.kind === 'xml') return this.form === 'search' ? document.root : undefined;
    return this.form === 'path' ? document.value : undefined;
  }

  /** Its values below `start`, which its first `taken` steps have led to. */
  rest(taken: number, start: unknown): unknown[] {
    return (this.rests[taken] ??= this.selector(taken))(start);
  }

  /** What one step selects. A single value in the place of a list is its one item, as XML converters write it. */
  step(index: number, start: unknown): unknown[] {
    const isOneItem = this.readsList[index] && !Array.isArray(start) && start !== undefined && start !== null;
    return (this.singles[index] ??= this.selector(index, index + 1))(isOneItem ? [start] : start);
  }

  /** How many steps it has in common with the first `length` of a list's field. Its `[*]` goes with any filter there. */
  sharedWith(list: SourceField, length = list.steps.length): number {
    if (list.form !== this.form) return 0;
    const differs = this.steps.findIndex(({ key, selects }, index) => {
      const other = index < length ? list.steps[index] : undefined;
      return key !== other?.key && !(selects === 'all' && other?.selects === 'some');
    });
    return differs < 0 ? this.steps.length : differs;
  }

  private selector(from: number, to?: number): Select {
    const { syntax } = this.field;
    if (syntax.form === 'header') return pathSelector([]);
    if (syntax.form !== 'search') return pathSelector(syntax.steps.slice(from, to));
    return searchSelector(syntax.levels.slice(from, to), from === 0, to === undefined ? syntax.attribute : undefined);
  }
}

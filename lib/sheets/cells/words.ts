// The words of a sheet. It is written in one language, and read in all of them and in any letter case.
import { isOneSlipAway } from '../../document/fields/similar-field';
import { catalogues, type CatalogueKey } from '../../locales/catalogues';
import { OPERATORS, type Operator } from '../../model/config/rules';
import type { Language } from '../../model/problems/problem';

export const wordsFor = (key: CatalogueKey): string[] => Object.values(catalogues).map((catalogue) => catalogue[key]);

export const isWord = (key: CatalogueKey, text: string): boolean =>
  wordsFor(key).some((word) => word.toLowerCase() === text.toLowerCase());

/** Equality is written as a word, since `=` would begin a formula. */
const SIGNS: Partial<Record<Operator, string>> = { neq: '!=', lt: '<', lte: '<=', gt: '>', gte: '>=' };

/** `in`, `empty`, `lt` and `gt` are missing, since ordinary values begin with them. */
const OTHER_SPELLINGS: Partial<Record<Operator, string[]>> = {
  eq: ['=', '=='],
  neq: ['<>', '≠'],
  lte: ['≤'],
  gte: ['≥'],
  gt: ['is more than'],
  in: ['one of', 'eines von'],
  notEmpty: ['notEmpty', 'not empty', 'nicht leer'],
  notExists: ['notExists', 'not exists'],
  startsWith: ['startsWith', 'begins with'],
  endsWith: ['endsWith'],
  regex: ['regex', 'matches pattern'],
  schema: ['fits schema'],
};

/** The longest first, so that `>=` is not taken for `>`. */
const SPELLINGS = OPERATORS.flatMap((op) =>
  [SIGNS[op] ?? [], wordsFor(`operator-${op}`), OTHER_SPELLINGS[op] ?? []].flat().map((spelling) => ({ op, spelling })),
)
  .sort((a, b) => b.spelling.length - a.spelling.length)
  .map(({ op, spelling }) => {
    const end = /\p{L}$/u.test(spelling) ? '(?::(?=\\s)|(?=\\s|$))' : '';
    return {
      op,
      spelling: spelling.toLowerCase(),
      pattern: new RegExp(`^${spelling.replaceAll(' ', '\\s+')}${end}`, 'i'),
    };
  });

export const operatorWord = (op: Operator, language: Language): string =>
  SIGNS[op] ?? catalogues[language][`operator-${op}`];

export function splitOperator(text: string): { op: Operator; rest: string } | undefined {
  const found = SPELLINGS.find(({ pattern }) => pattern.test(text));
  return found && { op: found.op, rest: text.replace(found.pattern, '').trim() };
}

/** The operator that the text would begin with but for one slip, if a value follows or it needs none. */
export function misspeltOperator(text: string): string | undefined {
  const words = text.toLowerCase().split(/\s+/);
  return SPELLINGS.find(({ op, spelling }) => {
    const { length } = spelling.split(' ');
    const isWhole = isOperatorOf('valueless', op) ? words.length === length : words.length > length;
    return isWhole && isOneSlipAway(spelling, words.slice(0, length).join(' '));
  })?.spelling;
}

/** The text before a closing "(any case)", if it has one. */
export function beforeAnyCase(text: string): string | undefined {
  const start = text.lastIndexOf('(');
  return start >= 0 && isWord('rule-sheet-any-case', text.slice(start)) ? text.slice(0, start).trim() : undefined;
}

const OPERATOR_KINDS = {
  valueless: ['empty', 'notEmpty', 'exists', 'notExists'],
  ordering: ['lt', 'lte', 'gt', 'gte'],
  equality: ['eq', 'neq', 'in'],
  text: ['eq', 'neq', 'in', 'contains', 'startsWith', 'endsWith', 'regex'],
} satisfies Record<string, Operator[]>;

export const isOperatorOf = (kind: keyof typeof OPERATOR_KINDS, op: Operator): boolean =>
  OPERATOR_KINDS[kind].some((each) => each === op);

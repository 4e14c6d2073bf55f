// Text that a spreadsheet converts, or that a sheet could take for something else.
const AWKWARD = [
  ['007', '100', '1.200', '1,200', '1,5', '1-2', '1/2', '12:30', '50%', '1e5', '(5)', '.5', '$5', 'EUR 5', '5 €'],
  ['12345678901234567890', '2026-03-01', '01.03.2026', 'Mar 1', 'MARCH1', 'Okt 26', 'Jan-26', 'Sun Mar 1 2026'],
  ['=1', '=1+1', '+49 30', '-5', '@SUM(A1)', '#NAME?', 'Err:502', 'true', 'TRUE', 'Wahr', "'007", "'s-Hertogenbosch"],
  ['>= 100', '<> a', '!= a', 'contains nuts', 'is empty', 'ist leer', 'equals', 'in a, b', 'nicht', '*', '-', 'a*'],
  ['a (any case)', '(any case)', '"a"', '„a“', '5" disk', 'a, b', 'a; b', 'a|b', ' a', 'a ', 'a  b', 'a\nb', 'a\r\nb'],
  ['a\tb', '\0', 'C:\\new', '\\u0041', 'Müller', 'Mu\u0308ller', '😀', 'Total', 'Note:', 'last', 'Rule', 'sep=;'],
].flat();

const conditions = [
  ...AWKWARD.map((value) => ({ op: 'eq', value })),
  ...['eq', 'neq', 'contains', 'startsWith', 'endsWith'].map((op) => ({ op, value: '=1', ignoreCase: true })),
  ...['empty', 'notEmpty', 'exists', 'notExists'].map((op) => ({ op })),
  ...['lt', 'lte', 'gt', 'gte'].flatMap((op) =>
    ['100', '-1,5', '2026-03-01', '${LIMIT}'].map((value) => ({ op, value })),
  ),
  { op: 'eq', value: '' },
  { op: 'in', value: AWKWARD },
  { op: 'regex', value: '^(\\d+|"a"),;$', ignoreCase: true },
  { op: 'schema', value: { type: 'object', required: ['a', 'b'] } },
  { op: 'schema', value: '{\n  "maximum": 9223372036854775807\n}' },
];
const FIELDS = ['type', 'rule', '2026', '@id', '/Order/Line@kind', "lines[?(@.sku == 'A')]", 'header:x-topic'];

const awkwardRules = [
  ...conditions.map((condition, at) => ({
    id: `r${at}`,
    name: AWKWARD[at] ?? '',
    to: AWKWARD.at(-at) ?? 'rest',
    when: [[{ field: FIELDS[at % FIELDS.length], ...condition }]],
  })),
  { id: 'other', to: 'other', when: [] },
];

module.exports = { AWKWARD, awkwardRules };

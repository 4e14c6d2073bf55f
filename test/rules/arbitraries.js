// Few fields and values, so that random rules and messages meet often.
const fc = require('fast-check');

const text = fc.constantFrom('x', 'X', 'xy', '1', '01', '1.0', '2', 'true', '9007199254740993');
const field = fc.constantFrom('a', '$.a', 'b', 'c', 'b[*]', 'b[?(@ > 1)]');
const ignoreCase = fc.constantFrom(false, false, true);
const condition = fc.oneof(
  { weight: 5, arbitrary: fc.record({ field, op: fc.constant('eq'), value: text, ignoreCase }) },
  fc.record({ field, op: fc.constant('in'), value: fc.array(text, { minLength: 1, maxLength: 4 }), ignoreCase }),
  fc.record({
    field,
    op: fc.constantFrom('neq', 'contains', 'startsWith', 'endsWith', 'regex'),
    value: text,
    ignoreCase,
  }),
  fc.record({ field, op: fc.constantFrom('lt', 'lte', 'gt', 'gte'), value: fc.constantFrom(1, '2', '1.5') }),
  fc.record({ field, op: fc.constantFrom('empty', 'notEmpty', 'exists', 'notExists') }),
);
const groups = fc.array(fc.array(condition, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 });
const when = fc.oneof({ weight: 60, arbitrary: groups }, fc.constant([]));
const ruleLists = fc.array(fc.record({ to: fc.constantFrom('p', 'q', 'r'), when }), { maxLength: 60, size: 'max' });

const scalar = fc.oneof(text, fc.constantFrom(1, 2, 3, 2 ** 53, true, null, '', '1.234', {}));
const value = fc.oneof(scalar, scalar, fc.array(scalar, { maxLength: 3 }));
const payloads = fc.array(fc.record({ a: value, b: value, c: value }, { requiredKeys: [] }), { minLength: 8 });

module.exports = { payloads, ruleLists };

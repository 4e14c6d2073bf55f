const assert = require('node:assert/strict');
const fc = require('fast-check');
const { searchTerm } = require('../../dist/lib/document/values/search-term');
const { mayHaveTerm, searchableTexts } = require('../../dist/lib/masking/searchable');

const PLAIN = ['a', 'B', '4', '2', ' ', ',', '[', ']', '#', '*', '=', ';', 'ä', 'ß', 'ﬁ', '–', '\u200b'];
const ESCAPES = ['"', '\\', '\n', '+', '%', '%41', '%25', '&', '&amp;', '&#66;', '\\u0041'];
const SECRETS = [' password=', ' token: ', '?key=', '<pwd>', '://u:p@'];
const MARKS = ['\u0308', '\u0338', '\u0301'.repeat(31)];

function recordsOf(pieces, names) {
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
  const fields = (value) => fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 3 });
  const value = fc.oneof(text, fc.nat(99), fc.array(text, { maxLength: 2 }), fields(text));
  const payload = fc.oneof(fields(value), fc.array(value, { maxLength: 2 }), text, fc.constant('{"a": 1e2}'));
  return fc.record({ payload, headers: fields(text), properties: fields(value) });
}

describe('The quick test of a record for a search term', () => {
  const names = ['a', 'b', 'host'];
  for (const [what, records] of [
    ['plain text', recordsOf(PLAIN, names)],
    ['escapes', recordsOf([...PLAIN, ...ESCAPES], names)],
    ['secrets', recordsOf([...PLAIN, ...SECRETS], [...names, 'pwd', 'token'])],
    ['all of them, and combining marks', recordsOf([...PLAIN, ...ESCAPES, ...SECRETS, ...MARKS], [...names, 'pwd'])],
  ]) {
    it(`passes every term that the full search finds, with ${what}`, () => {
      const passesAll = (record) => {
        const json = JSON.stringify(record);
        for (const text of [...searchableTexts(JSON.parse(json))].map(searchTerm)) {
          for (let start = 0; start < text.length; start++) {
            for (const term of [1, 3, 12].map((length) => text.slice(start, start + length))) {
              assert.ok(mayHaveTerm(term)(json), term);
            }
          }
        }
      };
      return fc.assert(fc.property(records, passesAll), { numRuns: 200 });
    });
  }

  it('rules out a record that lacks the term, also one with escapes or secrets', () => {
    for (const more of [{}, { note: 'A & B\n+49' }, { password: 'hunter-two' }]) {
      const json = JSON.stringify({ payload: { id: 'SO-1', ...more }, headers: {}, properties: {} });
      assert.equal(mayHaveTerm('SO-2')(json), false);
    }
  });
});

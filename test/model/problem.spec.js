const assert = require('node:assert/strict');
const { catalogues } = require('../../dist/lib/locales/catalogues');
const { describe: inWords, problem } = require('../../dist/lib/model/problems/problem');

describe('Problems', () => {
  it('have a German sentence with the same parameters for every English one', () => {
    const outline = (catalogue) =>
      Object.fromEntries(
        Object.entries(catalogue).map(([code, text]) => [
          code,
          [...new Set(text.match(/__\w+?__/g))].toSorted((a, b) => a.localeCompare(b)),
        ]),
      );
    assert.deepEqual(outline(catalogues.de), outline(catalogues['en-US']));
  });

  it('are told with their causes, and leave placeholders in users’ text alone', () => {
    const cause = problem('target', 'target-refused', { status: 422 }, [
      problem('target', 'target-said', { text: '__status__ $&' }),
    ]);
    assert.equal(inWords(cause), 'The target refused the record with status 422. It said: __status__ $&');
  });
});

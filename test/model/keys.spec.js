const assert = require('node:assert/strict');
const { foldKey, splitKeys } = require('../../dist/lib/model/records/keys');

describe('Pasted business keys', () => {
  const pastes = {
    lines: '007\n0815\n4711',
    'a spreadsheet column': '007\r\n0815\r\n4711\r\n',
    'a spreadsheet row': '007\t0815\t4711',
    commas: '007, 0815,4711,',
    semicolons: '007; 0815 ;4711',
    quotes: '"007", "0815";"4711"',
    'invisible characters': '\ufeff007\u00a0\n\u200b0815\n\n4711 ',
    repeats: '007\n0815\n007\n4711',
  };
  for (const [kind, pasted] of Object.entries(pastes)) {
    it(`are read from ${kind}`, () => assert.deepEqual(splitKeys(pasted), ['007', '0815', '4711']));
  }

  it('keep inner spaces, and separators inside quotes', () => {
    assert.deepEqual(splitKeys('SO 12\n"Meier, Hans"\n"5"" disk"'), ['SO 12', 'Meier, Hans', '5" disk']);
  });
});

describe('A folded key', () => {
  const UUID = '6F9619FF-8B86-D011-B42D-00C04FC964FF';

  it('has small letters in each part that is a UUID', () => {
    for (const key of [UUID, `{${UUID}}`, `URN:UUID:${UUID}`, `uuid:${UUID}`, `${UUID} / ${UUID}`])
      assert.equal(foldKey(key), key.toLowerCase());
    assert.equal(foldKey(`Kiel / ${UUID} / A`), `Kiel / ${UUID.toLowerCase()} / A`);
  });

  it('is otherwise as it was', () => {
    const nearly = [`${UUID}A`, `SO-${UUID}`, `${UUID}/A`, UUID.replace('F', 'G'), UUID.replaceAll('-', '')];
    for (const key of ['AB-12', '001A000001aBcDe', ...nearly]) assert.equal(foldKey(key), key);
  });

  it('counts once among pasted keys', () => {
    assert.deepEqual(splitKeys(`${UUID}\na\n${UUID.toLowerCase()}\nA`), [UUID, 'a', 'A']);
  });
});

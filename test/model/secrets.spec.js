const assert = require('node:assert/strict');
const names = require('../../dist/lib/model/records/secrets');

const { isCredential, isSecretHeader, isSecretName, isSecretParameter, mayHoldSecretName } = names;
const TESTS = [isSecretName, isCredential, isSecretHeader, isSecretParameter];

describe('The list of secret names', () => {
  for (const [title, expected, list] of [
    [
      'secret everywhere',
      [true, true, true, true],
      'password pwd Kennwort db_pass authKey x-webhook-key x-functions-key x-api-key Ocp-Apim-Subscription-Key Authorization cookie accessToken jwt',
    ],
    ['not stored from a request', [false, true, true, true], 'x-auth-user x-session-id sessionTitle x-cookie-consent'],
    ['masked in a header or query, but stored', [false, false, true, true], 'key x-shop-key'],
    ['masked only in a query', [false, false, false, true], 'code sig X-Amz-Signature'],
    [
      'never secret',
      [false, false, false, false],
      'businessKey idempotency-key idempotencyKey x-event-key author passenger tokenizer keyword postcode design',
    ],
  ]) {
    it(`knows the names that are ${title}`, () => {
      for (const name of list.split(' ')) {
        assert.deepEqual(
          TESTS.map((test) => test(name)),
          expected,
          name,
        );
        if (isSecretHeader(name)) assert.ok(mayHoldSecretName(name), name);
      }
    });
  }
});

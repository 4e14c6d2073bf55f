// `npm run test:quick`: what needs no browser, no fault and no PostgreSQL, less the longest lists of flows.
const whole = require('../.mocharc');

process.env.DISPATCH_TEST_DATABASE ??= 'sqlite';

module.exports = {
  ...whole,
  ignore: [
    ...whole.ignore,
    'test/{e2e,faults}/**',
    'test/store/postgres/**',
    'test/api/leaks.spec.js',
    'test/nodes/tracking/{booking-flows,false-success,random-flows,sound-flows}.spec.js',
  ],
};

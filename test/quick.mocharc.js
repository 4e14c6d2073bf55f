// `npm run test:quick`: a message's way from intake to result, on SQLite.
const whole = require('../.mocharc');

process.env.DISPATCH_TEST_DATABASE ??= 'sqlite';

module.exports = {
  ...whole,
  spec: [
    'test/{model,document,rules,intake,engine,writer}/**/*.spec.js',
    'test/nodes/{dispatch,ingress,steps}/*.spec.js',
    'test/e2e/examples.spec.js',
  ],
};

// Most processes of a test live for seconds: too short to repay optimised code, or a heap that grows in small steps.
const V8_FLAGS = [
  '--no-maglev',
  '--invocation-count-for-turbofan=20000',
  '--min-semi-space-size=16',
  '--initial-old-space-size=200',
];

module.exports = { V8_FLAGS };

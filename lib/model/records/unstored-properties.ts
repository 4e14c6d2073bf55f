// The message properties that a record does not keep among its own.
const LIVE = ['req', 'res', 'cookies', '_msgid', '_event', '_linkSource', '__proto__'];
const OURS = ['payload', 'dispatch', 'run', 'nextPage'];
/** Left by an earlier call. They would steer the next HTTP Request or result node. */
const FROM_EARLIER_CALL = [
  'statusCode',
  'error',
  '_error',
  'reason',
  'replyHeaders',
  'responseUrl',
  'responseCookies',
  'redirectList',
  'retry',
];
export const NEVER_STORED = new Set([...LIVE, ...OURS, ...FROM_EARLIER_CALL]);

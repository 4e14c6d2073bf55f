// Requests as each vendor signs them. `sign(body, secret, {id, time})` returns the headers; `time` is in seconds.
const { createHmac } = require('node:crypto');
const { Webhook } = require('standardwebhooks');
const Stripe = require('stripe');

const mac = (secret, text, encoding) => createHmac('sha256', secret).update(text).digest(encoding);

const VENDORS = {
  // As Shopify's "Verify deliveries" describes it.
  shopify: {
    sign: (body, secret, { id }) => ({
      'x-shopify-hmac-sha256': mac(secret, body, 'base64'),
      'x-shopify-webhook-id': id,
    }),
  },
  // As `WC_Webhook::generate_signature` does it.
  woocommerce: {
    sign: (body, secret, { id }) => ({
      'x-wc-webhook-signature': mac(secret, body, 'base64'),
      'x-wc-webhook-delivery-id': id,
    }),
  },
  github: {
    async sign(body, secret, { id }) {
      const { sign } = await import('@octokit/webhooks-methods');
      return { 'x-hub-signature-256': await sign(secret, body), 'x-github-delivery': id };
    },
  },
  stripe: {
    timed: true,
    sign: (payload, secret, { time }) => ({
      'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: time }),
    }),
  },
  // The spec holds this to the example in Slack's "Verifying requests from Slack".
  slack: {
    timed: true,
    status: 200,
    sign: (body, secret, { time }) => ({
      'x-slack-signature': `v0=${mac(secret, `v0:${time}:${body}`, 'hex')}`,
      'x-slack-request-timestamp': String(time),
    }),
  },
  'standard-webhooks': {
    timed: true,
    sign: (body, secret, { id, time }) => ({
      'webhook-signature': new Webhook(secret).sign(id, new Date(time * 1000), body),
      'webhook-id': id,
      'webhook-timestamp': String(time),
    }),
  },
  hmac: { withoutId: true, sign: (body, secret) => ({ 'x-signature': mac(secret, body, 'hex') }) },
};

/** The worked example of docs.slack.dev/authentication/verifying-requests-from-slack. */
const SLACK_EXAMPLE = {
  secret: '8f742231b10e8888abcd99yyyzzz85a5',
  body: 'token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c',
  headers: {
    'x-slack-signature': 'v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503',
    'x-slack-request-timestamp': '1531420618',
  },
};

module.exports = { SLACK_EXAMPLE, VENDORS };

import { CHOICES, readChoice } from '../model/config/node-settings';
import { cxml } from './cxml';
import { github } from './github';
import { hmac } from './hmac';
import type { Sender } from './sender';
import { shopify } from './shopify';
import { slack } from './slack';
import { soap } from './soap';
import { standardWebhooks } from './standard-webhooks';
import { stripe } from './stripe';
import { woocommerce } from './woocommerce';

const FIXED = { shopify, woocommerce, github, stripe, slack, 'standard-webhooks': standardWebhooks, soap, cxml };

/** The sender that a node's settings name, if any. Throws if they are invalid. */
export function senderOf(settings: Record<string, unknown>): Sender | undefined {
  const name = readChoice('sender', settings.sender, CHOICES.sender);
  if (name === 'none') return undefined;
  return name === 'hmac' ? hmac(settings) : FIXED[name];
}

import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { newSecret } from '../../../libs/hooks/src/signing.js';
import { standardSignature } from './signatures.js';

test("only a body that is signed with its hook's secret passes", () => {
  const [secret, body] = [newSecret(), '{"number":1}'];
  const signature = new Webhook(secret).sign('evt_1', new Date(5000), body);
  const unsigned = 'POST / HTTP/1.1\r\nWebhook-Id: evt_1\r\nwebhook-timestamp: 5';
  const head = `${unsigned}\r\nwebhook-signature: ${signature}`;
  expect(standardSignature(secret)(head, body)).toBe(true);
  expect(standardSignature(secret)(head, '{"number":2}')).toBe(false);
  expect(standardSignature(secret)(unsigned, body)).toBe(false);
  expect(standardSignature(newSecret())(head, body)).toBe(false);
});

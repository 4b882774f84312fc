import { expect, test } from 'vitest';
import { laneOf } from './take-turns.js';

test("a run's stream and a reader's POST stay out of the lanes of approvals and of revoking a key", () => {
  expect(laneOf({ requires: ['approve'] }, 'POST', '/v1/approvals/:id/decision')).toBe('live');
  expect(laneOf({ requires: ['read', 'events'] }, 'GET', '/v1/runs/:id/stream')).toBe('stream');
  expect(laneOf({ requires: ['manage'] }, 'DELETE', '/v1/keys/:id')).toBe('change');
  expect(laneOf({ requires: ['read'] }, 'POST', '/v1/hooks/filter-preview')).toBe('read');
});

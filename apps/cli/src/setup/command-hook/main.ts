// Codex, Gemini CLI and Copilot CLI run this for each event, as `hookline.mjs <program> <event>`. It posts its input
// to Hookline, and prints the answer.
//
// They go ahead when a hook fails or is slow. So every fault ends in a denial and exit code 0, and the hook gives up
// before the program does. The command that starts it prints a denial too, in case it cannot.
import { findMissingFields } from './missing-fields.js';
import { denialOf, HOOK_EVENTS, type HookProgram, hookTimeout } from './protocols.js';
import { askHookline, parseObject, readAll } from './request.js';

const DEFAULT_URL = 'http://127.0.0.1:4665';
/** The part of the program's timeout that the hook may use. */
const DEADLINE_SHARE = 0.9;

const [hookProgram, hookEvent] = process.argv.slice(-2) as [HookProgram, string];
const hookSubject = HOOK_EVENTS[hookProgram][hookEvent];
let hasAnswered = false;

async function judge(): Promise<string> {
  const text = (await readAll(process.stdin, 'the event')).trim();
  const input = parseObject(text);
  if (!input || Object.keys(input).length === 0 || (input.hook_event_name ?? hookEvent) !== hookEvent) {
    throw new Error(`the hook's input is not a ${hookEvent} event in JSON`);
  }
  const { HOOKLINE_API_KEY, HOOKLINE_URL, HOOKLINE_USER_ID } = process.env;
  const key = HOOKLINE_API_KEY?.trim();
  if (!key) throw new Error('HOOKLINE_API_KEY is not set; set it to a key that has only the scope adapter');
  const url = (HOOKLINE_URL?.trim() || DEFAULT_URL).replace(/(?<!\/)\/+$/, '').replace(/\/v1$/, '');
  const missing = await findMissingFields(hookProgram, hookEvent, input);
  const added = Object.entries({ hook_event_name: hookEvent, ...missing, user_id: HOOKLINE_USER_ID })
    .filter(([name, value]) => value !== undefined && !(name in input))
    .map(([name, value]) => `"${name}":${JSON.stringify(value)},`);
  // The fields are added to the text, since writing it anew would round large numbers. They come first: of a body
  // that is too large, Hookline reads only the start, and it needs the event's name to deny it in the right form.
  const answer = await askHookline({ url, program: hookProgram, key, body: `{${added.join('')}${text.slice(1)}` });
  // Copilot CLI shows the user nothing of an answer, but it does show a line of progress before it.
  const message = hookProgram === 'copilot' && parseObject(answer)?.systemMessage;
  return message ? `${JSON.stringify({ type: 'progress', message })}\n${answer}` : answer;
}

function answerWith(json: string): void {
  if (hasAnswered) return;
  hasAnswered = true;
  // Only ASCII is safe: PowerShell may change the encoding, and Gemini CLI decodes each chunk by itself.
  const ascii = json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  process.stdout.write(`${ascii}\n`, () => process.exit(0));
}

function fail(error: unknown): void {
  const cause = error instanceof Error ? error.message : String(error);
  const reason = `Hookline could not judge this ${hookSubject ?? 'event'}: ${cause}`;
  const denial = denialOf(hookProgram, hookEvent, reason);
  if (!denial) process.stderr.write(`${reason}\n`);
  answerWith(JSON.stringify(denial ?? {}));
}

process.on('uncaughtException', fail);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => fail(`the hook got ${signal}`));
const deadlineSeconds = hookTimeout(hookSubject) * DEADLINE_SHARE;
setTimeout(() => fail(`there was no verdict within ${deadlineSeconds} s`), deadlineSeconds * 1000);
judge().then(answerWith, fail);

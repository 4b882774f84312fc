import type { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { SendOptions } from '../send/send.js';

export function sendCommand(): Command {
  return apiCommand('send')
    .description('post one event, or a file with one event a line')
    .argument('[type-or-file]', "the event's type; or a JSONL file, or - for standard input")
    .argument('[data]', "the event's data, as JSON")
    .option('--file <path>', 'a JSONL file whose name could be taken for a type')
    .option('--session <key>', 'the session; in a file, of the lines that name none')
    .option('--metadata <json>', 'a JSON object; in a file, for the lines that have none')
    .option('--idempotency-key <key>', 'sending again with it within 24 hours repeats no event')
    .option('--dry-run', 'run the blocking hooks, and store nothing')
    .option('--json', "print each event's answer as one line of JSON")
    .addHelpText(
      'after',
      examples(
        `hookline send message.receive '{"role":"user","content":"hello"}' --session demo`,
        'hookline send events.jsonl',
        "jq -c '.[]' events.json | hookline send -",
      ),
    )
    .action((first: string | undefined, data: string | undefined, options: SendOptions) =>
      reportingFailure(async () => (await import('../send/send.js')).send(first, data, options)),
    );
}

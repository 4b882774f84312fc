import type { Schemas } from '#sdk';

export interface Template {
  title: string;
  description: string;
  /** The hook's name is also the template's id. A URL or a connection is left for the user to give. */
  hook: Omit<Schemas['CreateHook'], 'config'> & { config: object };
}

const RECURSIVE_DELETE = String.raw`\brm\s+(-\S+\s+)*(-[a-zA-Z]*[rR][a-zA-Z]*|--recursive)\s+([^;&|\n]*\s)?["']?(/|~|\$\{?HOME\}?|\*)["']?/?\*?["']?(\s|[;&|)]|$)`;
const DANGEROUS_COMMANDS = Object.entries({
  'Wiping the root, the home folder or all that is here': RECURSIVE_DELETE,
  'Running a download': String.raw`\b(curl|wget)\b[^|;\n]*\|\s*(sudo\s+)?(ba|z)?sh\b`,
  'Overwriting a disk': String.raw`\bmkfs\b|\bdd\b.*\bof=/dev/(sd|hd|vd|nvme|disk|mmcblk)`,
  'Force pushes': String.raw`\bgit\s+push\b[^;&|\n]*\s(-f|--force)(\s|[;&|"']|$)`,
}).map(([what, pattern]) => `  // ${what}\n  line.matches(r'''${pattern}''')`);

const DANGEROUS_FILTER = `// A command comes as text or as a list of words, and some tools take its arguments apart
([data.toolInput, data.toolInput.command, data.toolInput.cmd, data.toolInput.script,
  data.toolInput.argv, data.toolInput.args, data.toolInput.action.command] +
  // Each of these is a command of its own
  (type(data.toolInput.commands) == list ? data.toolInput.commands : [data.toolInput.commands]) +
  (type(data.toolInput.action.commands) == list ? data.toolInput.action.commands : []))
.filter(command, type(command) in [string, list])
.map(command, (type(command) == list ? command : [command]) +
  (type(data.toolInput.args) == list && command != data.toolInput.args ? data.toolInput.args : []))
.map(words, words.filter(word, type(word) == string).join(' '))
.exists(line,
${DANGEROUS_COMMANDS.join(' ||\n')})`;

const SECRET_FILES_FILTER = String.raw`// A path comes alone or in a list, under one of these names
([data.tool.path] + ['path', 'paths', 'file_path', 'filePath', 'file', 'files', 'filename', 'absolute_path',
  'target_file', 'notebook_path', 'from', 'to', 'source', 'destination']
  .map(key, data.toolInput[key]))
.exists(given, (type(given) == list ? given : [given]).exists(path, type(path) == string &&
  path.matches(r'(?i)(^|[/\\])(\.env(\.(local|test|staging|dev\w*|prod\w*))*$|\.(ssh|aws)([/\\]|$))')))`;

const REFUND_SCRIPT = `export default ({ data }) => {
  const amount = data.toolInput?.amount;
  const isNumber = typeof amount === 'number' || (typeof amount === 'string' && amount.trim() !== '');
  if (!(isNumber && Math.abs(amount) <= 100)) return { verdict: 'ask', reason: 'Refunds above 100 need approval.' };
};
`;

export const TEMPLATES: readonly Template[] = [
  {
    title: 'Redact personal data',
    description: 'Replaces email addresses and card numbers in messages, before a model or a log sees them.',
    hook: {
      name: 'redact-personal-data',
      kind: 'rule',
      events: ['message.*'],
      priority: 10,
      config: {
        redact: [
          { preset: 'email', replacement: '[email]' },
          { preset: 'card', replacement: '[card]' },
        ],
      },
    },
  },
  {
    title: 'Keep secrets out of the record',
    description: 'Masks keys and tokens in what is stored and delivered. The tool still gets the real ones.',
    hook: {
      name: 'mask-secrets',
      kind: 'rule',
      events: ['*'],
      config: { redact: (['privateKey', 'apiKey', 'token'] as const).map((preset) => ({ preset, recordOnly: true })) },
    },
  },
  {
    title: 'Block dangerous shell commands',
    description: 'Stops rm -rf /, curl | sh, disk formats and force pushes. It catches slips, not disguises.',
    hook: {
      name: 'block-dangerous-commands',
      kind: 'rule',
      events: ['tool.pre_execute'],
      filter: DANGEROUS_FILTER,
      config: { verdict: 'block', reason: 'This command could destroy data, so it is not allowed.' },
    },
  },
  {
    title: 'Protect secret files',
    description: 'Keeps file tools away from .env files and SSH and AWS credentials.',
    hook: {
      name: 'protect-secret-files',
      kind: 'rule',
      events: ['tool.pre_execute'],
      filter: SECRET_FILES_FILTER,
      config: { verdict: 'block', reason: 'This file holds credentials.' },
    },
  },
  {
    title: 'Ask before a risky tool',
    description: 'Holds shell commands and deletions until someone approves them.',
    hook: {
      name: 'ask-before-risky-tools',
      kind: 'rule',
      events: ['tool.pre_execute'],
      filter: `data.tool.kind == 'shell' ||
data.tool.name.lowerAscii() in ['bash', 'powershell', 'shell', 'shell_run', 'file_delete']`,
      config: { verdict: 'ask', reason: 'This tool can change the machine.', expiresInMs: 3_600_000 },
    },
  },
  {
    title: 'Ask above an amount',
    description: 'A script that lets small refunds through, and asks about the rest.',
    hook: {
      name: 'ask-above-an-amount',
      kind: 'script',
      mode: 'blocking',
      events: ['tool.pre_execute'],
      filter: "data.tool.name == 'refund'",
      config: { source: REFUND_SCRIPT },
    },
  },
  {
    title: 'Audit webhook',
    description: 'Sends every event to your URL, signed and in order, blocked ones included.',
    hook: {
      name: 'audit',
      kind: 'http',
      events: ['*'],
      verdicts: ['allow', 'mute', 'block'],
      ordered: true,
      config: {},
    },
  },
  {
    title: 'Call me when something waits or fails',
    description: 'Tells your URL of new approvals, failed deliveries, and hooks that are down or disabled.',
    hook: {
      name: 'alerts',
      kind: 'http',
      events: [
        'hookline.approval.requested',
        'hookline.delivery.failed',
        'hookline.hook.down',
        'hookline.hook.recovered',
        'hookline.hook.disabled',
      ],
      config: {},
    },
  },
  {
    title: 'Chat whitelist',
    description: 'Answers only the people and groups that you list, and in groups only when called.',
    hook: { name: 'chat-whitelist', kind: 'whitelist', events: ['message.receive'], config: {} },
  },
  {
    title: 'Moderate with a model',
    description: 'Has a model block abusive messages before the bot answers.',
    hook: {
      name: 'moderation',
      kind: 'prompt',
      mode: 'blocking',
      events: ['message.receive'],
      config: { prompt: 'Block {{data.content}} if it is abusive or threatens someone. Allow everything else.' },
    },
  },
  {
    title: 'Remember conversations',
    description: 'Syncs both sides of each chat to OpenViking, which draws memories from them.',
    hook: {
      name: 'remember-conversations',
      kind: 'openviking',
      events: ['message.generate', 'message.sent', 'session.end'],
      config: {},
    },
  },
];

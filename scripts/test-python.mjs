// Lints, type-checks and tests the Python SDK, with tools that it installs in `.venv`. Arguments go to pytest. With
// PYTHON_REPORT set to a file, it writes there the result of each check and test, in the form of Vitest's JSON report.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const sdk = join(root, 'libs/sdk-python');
const venv = join(root, '.venv');
const isWindows = process.platform === 'win32';
const python = join(venv, isWindows ? 'Scripts/python.exe' : 'bin/python');
const results = [];

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { cwd: sdk, stdio: 'inherit' });
  if (error) console.error(`${command} could not be started (${error.code}); set PYTHON to Python 3.11 or later.`);
  return status === 0;
}

function record(fullName, hasPassed) {
  results.push({ fullName, status: hasPassed ? 'passed' : 'failed' });
  return hasPassed;
}

function install() {
  const base = process.env.PYTHON ?? (isWindows ? 'python' : 'python3');
  const stamp = join(venv, 'installed');
  const files = ['pyproject.toml', 'requirements-dev.txt'].map((name) => readFileSync(join(sdk, name), 'utf8'));
  const wanted = [base, sdk, ...files].join('\n');
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return true;
  console.error('Installing the Python tools in .venv...');
  const isInstalled =
    run(base, '-m', 'venv', '--clear', venv) &&
    run(python, '-m', 'pip', 'install', '--quiet', '--editable', '.', '--requirement', 'requirements-dev.txt');
  if (isInstalled) writeFileSync(stamp, wanted);
  return isInstalled;
}

function runTests() {
  const report = join(venv, 'junit.xml');
  rmSync(report, { force: true });
  const hasPassed = run(python, '-m', 'pytest', '--quiet', `--junitxml=${report}`, ...process.argv.slice(2));
  const tests = existsSync(report) ? readFileSync(report, 'utf8').split('<testcase ').slice(1) : [];
  const statusOf = (xml) => (/<(failure|error)\b/.test(xml) ? 'failed' : /<skipped\b/.test(xml) ? 'skipped' : 'passed');
  results.push(...tests.map((xml) => ({ fullName: / name="([^"]*)"/.exec(xml)?.[1], status: statusOf(xml) })));
  // A run that breaks outside any test has no failed test to count.
  if (!hasPassed && !tests.some((xml) => statusOf(xml) === 'failed')) record('pytest', false);
}

if (install()) {
  const examples = join(root, 'examples/sdk-python');
  const linted = ['--config', 'pyproject.toml', '.', examples];
  record('ruff check', run(python, '-m', 'ruff', 'check', ...linted));
  record('ruff format', run(python, '-m', 'ruff', 'format', '--check', ...linted));
  record('mypy', run(python, '-m', 'mypy', 'src', examples));
  runTests();
} else {
  record('installing the Python tools', false);
}

const failed = results.filter(({ status }) => status === 'failed');
for (const { fullName } of failed) console.error(`Failed: ${fullName}`);
if (process.env.PYTHON_REPORT)
  writeFileSync(process.env.PYTHON_REPORT, JSON.stringify({ testResults: [{ assertionResults: results }] }));
process.exitCode = failed.length > 0 ? 1 : 0;

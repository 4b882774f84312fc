// Prints "N passed, N failed" from Vitest's JSON report and its exit status, and fails if any test did not pass.
import { readFileSync } from 'node:fs';

const [report, status] = process.argv.slice(2);
const files = JSON.parse(readFileSync(report, 'utf8') || '{}').testResults ?? [];
const tests = files.flatMap((file) => file.assertionResults);
const hasFailure = (file) => file.assertionResults.some((test) => test.status === 'failed');

const passed = tests.filter((test) => test.status === 'passed').length;
const skipped = tests.filter((test) => test.status !== 'passed' && test.status !== 'failed');
// A file that cannot load, and a run that breaks outside any test, fail with no test to count.
const brokenFiles = files.filter((file) => file.status === 'failed' && !hasFailure(file)).length;
const failed = tests.length - passed - skipped.length + brokenFiles || Number(status !== '0');

for (const test of skipped) console.log(`Skipped: ${test.fullName}`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;

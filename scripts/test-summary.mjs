// Prints "N passed, N failed" for some test runs, and fails if any test did not pass. The arguments are in pairs: a
// run's report, in the form of Vitest's JSON, and its exit status.
import { readFileSync } from 'node:fs';

const hasFailure = (file) => file.assertionResults.some((test) => test.status === 'failed');
const total = { passed: 0, failed: 0 };

for (let at = 2; at < process.argv.length; at += 2) {
  const [report, status] = process.argv.slice(at);
  const files = JSON.parse(readFileSync(report, 'utf8') || '{}').testResults ?? [];
  const tests = files.flatMap((file) => file.assertionResults);
  const passed = tests.filter((test) => test.status === 'passed').length;
  const skipped = tests.filter((test) => test.status !== 'passed' && test.status !== 'failed');
  // A file that cannot load, and a run that breaks outside any test, fail with no test to count.
  const brokenFiles = files.filter((file) => file.status === 'failed' && !hasFailure(file)).length;
  total.passed += passed;
  total.failed += tests.length - passed - skipped.length + brokenFiles || Number(status !== '0');
  for (const test of skipped) console.log(`Skipped: ${test.fullName}`);
}

console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed ? 1 : 0;

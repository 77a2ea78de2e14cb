// Runs the official MCP conformance scenarios that need no fixture tools, for both eras, against the built server.
// Usage: node scripts/conformance.mjs   Needs a build, and Node 22 or later, as the suite does.
import { execFile, execSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startHttp } from '../test/support/http.js';

// Installed for each run and not in package.json, since it does not support Node 20.
const SUITE = '@modelcontextprotocol/conformance';
const SUITE_VERSION = '0.2.0-alpha.12';

const BOTH_ERAS = [
  'tools-list',
  'resources-list',
  'prompts-list',
  'dns-rebinding-protection',
  'server-sse-multiple-streams',
];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'server-session-lifecycle', 'ping', 'logging-set-level', ...BOTH_ERAS],
  '2026-07-28': ['server-stateless', 'caching', 'http-header-validation', 'sep-2164-resource-not-found', ...BOTH_ERAS],
};
/** The checks of `server-stateless` that call tools which only the suite's own server has. */
const NEED_FIXTURES = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
  'sep-2575-server-sends-prompts-list-changed-on-subscription',
  'sep-2575-server-sends-tools-list-changed-on-subscription',
];

const folder = mkdtempSync(join(tmpdir(), 'pagewell-conformance-'));
const server = await startHttp({ env: { ALLOW_LOCAL_FETCH: 'false' } });

async function checksOf(revision, scenario) {
  const results = join(folder, revision, scenario);
  const options = ['--url', `${server.url}/mcp`, '--scenario', scenario, '--spec-version', revision, '-o', results];
  const program = join(folder, 'node_modules', SUITE, 'dist/index.js');
  // A failed check sets the exit code too, so the saved checks decide. Without them, this throws.
  await promisify(execFile)(process.execPath, [program, 'server', ...options]).catch(({ stderr }) =>
    process.stderr.write(stderr),
  );
  return JSON.parse(readFileSync(join(results, readdirSync(results)[0], 'checks.json'), 'utf8'));
}

try {
  execSync(`npm install --prefix . --ignore-scripts --no-audit --no-fund ${SUITE}@${SUITE_VERSION}`, { cwd: folder });
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      const checks = (await checksOf(revision, scenario)).filter(({ id }) => !NEED_FIXTURES.includes(id));
      const passed = checks.filter(({ status }) => status === 'SUCCESS');
      const faults = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
      const isOk = passed.length > 0 && faults.length === 0;
      console.log(`${isOk ? 'ok  ' : 'FAIL'} ${revision} ${scenario}: ${passed.length} checks passed`);
      for (const { id, status, errorMessage } of faults) console.log(`       ${status} ${id}: ${errorMessage}`);
      if (!isOk) process.exitCode = 1;
    }
  }
} finally {
  await server.close();
  rmSync(folder, { recursive: true, force: true });
}

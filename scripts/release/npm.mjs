import { execFileSync } from 'node:child_process';

/** Runs the npm that started this script, which on Windows is no program of its own. */
export function npm(args, cwd) {
  const script = process.env.npm_execpath;
  if (!script) throw new Error('Start this script with "npm run".');
  const options = { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  return execFileSync(process.execPath, [script, ...args, '--no-audit', '--no-fund', '--loglevel=error'], options);
}

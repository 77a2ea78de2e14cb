import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Outside the checkout, so that nothing can be found in its node_modules. */
export const createWorkspace = () => mkdtempSync(join(tmpdir(), 'pagewell-install-'));

/** Runs a program as from a user's shell, without what the npm that started the tests has set. Gives its stdout. */
export async function run(program, args, { cwd, env } = {}) {
  const shell = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|NODE_PATH|npm_(package|lifecycle)_.*|npm_config_(local_prefix|allow_scripts))$/.test(name),
  );
  const PATH = process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, '');
  const options = { cwd, env: { ...Object.fromEntries(shell), PATH, ...env } };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A repository of its own with the checkout's files, including changes that are not committed yet. */
export async function copyCheckout(target) {
  const files = (await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(target, file));
  const git = (...args) => run('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], { cwd: target });
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--message', 'Copy');
}

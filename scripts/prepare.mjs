// Before a global install from git, npm runs the build without having installed the build's tools. This installs them.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { npm_config_global: isGlobal, npm_execpath: npm } = process.env;
if (isGlobal === 'true' && !existsSync('node_modules/esbuild')) {
  const flags = ['--global=false', '--include=dev', '--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [npm, 'ci', ...flags], { stdio: ['ignore', 2, 2] });
}

import { execFileSync } from 'node:child_process';

/** Tests drive the built package, so they must never see a stale one. */
export function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}

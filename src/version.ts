import { createRequire } from 'node:module';

// This file and the flat bundle it ends up in both sit one folder below package.json.
export const VERSION: string = createRequire(import.meta.url)('../package.json').version;

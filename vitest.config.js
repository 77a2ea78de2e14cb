import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import unit from './test/unit.config.js';

const WEB_PAGE = 'test/web/**/*.test.js';

const onTheBuild = (name, include, exclude) => ({
  test: {
    name,
    include,
    exclude,
    // Many tests wait on a deadline or a child process, so it takes two files to keep a core busy.
    maxWorkers: Math.min(2 * availableParallelism(), 12),
    // Files that follow each other in a process load the package and the clients once.
    isolate: false,
    sequence: { groupOrder: 1 },
    // Node loads the built package itself, as it does for users. Vite would transform it again for every file.
    server: { deps: { external: [/\/dist\/[^/]+\.js$/] } },
    // Generous, as tests start real servers and browsers; none of them asserts a duration.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    projects: [
      unit,
      onTheBuild('built', ['test/**/*.test.js'], [...unit.test.include, WEB_PAGE]),
      onTheBuild('web', [WEB_PAGE], []),
    ],
  },
});

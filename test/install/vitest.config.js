import { defineConfig } from 'vitest/config';

// Apart from `npm test`, as these checks download packages.
export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    include: ['test/install/*.check.js'],
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});

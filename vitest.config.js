import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/build.js',
    // Generous, as tests start real servers and browsers; none of them asserts a duration.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});

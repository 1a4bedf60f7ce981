import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,e2e}/**/*.test.ts'],
    setupFiles: ['e2e/support/setup.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Far from UTC and off the hour, so that any use of the machine's zone shows.
    env: { TZ: 'Asia/Kathmandu' },
  },
});

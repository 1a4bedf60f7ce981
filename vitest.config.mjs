import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,e2e}/**/*.test.ts'],
    globalSetup: ['e2e/support/services.ts'],
    setupFiles: ['e2e/support/setup.ts'],
    // By default one core is left idle, which on two means one file at a time.
    maxWorkers: '100%',
    testTimeout: 480_000,
    hookTimeout: 480_000,
    // Far from UTC and off the hour, so that any use of the machine's zone shows.
    // And no test may reach a database that the shell has been pointed at.
    env: { TZ: 'Asia/Kathmandu', UNLIT_DATABASE: '', UNLIT_OBJECTS: '' },
  },
});

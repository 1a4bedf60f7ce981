import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** A long file that starts last leaves the other cores idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => Number(/stand-ins|honesty|demo|-cli\./.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    include: ['{src,e2e}/**/*.test.ts'],
    globalSetup: ['e2e/support/services.ts'],
    setupFiles: ['e2e/support/setup.ts'],
    // Loading the product anew for each file would take a tenth of the whole run.
    isolate: false,
    // Many tests spend a while waiting for a browser or a server.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    testTimeout: 480_000,
    hookTimeout: 480_000,
    // Far from UTC and off the hour, so that any use of the machine's zone shows.
    // And no test may reach a database that the shell has been pointed at.
    env: { TZ: 'Asia/Kathmandu', UNLIT_DATABASE: '', UNLIT_OBJECTS: '' },
  },
});

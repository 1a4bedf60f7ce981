import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { endFile } from './files.ts';

fc.configureGlobal({ seed: 20_240_501 });

afterAll(async () => {
  vi.unstubAllEnvs();
  await endFile();
});

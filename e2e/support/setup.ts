import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { scratchFolders } from './files.ts';

fc.configureGlobal({ seed: 20_240_501 });

afterAll(() => {
  for (const folder of scratchFolders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { demoLink } from '../../api/admin/people.node.ts';
import { splitHooks } from '../../api/hooks.ts';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { MINUTE } from '../../core/time.ts';
import { Quitter } from '../../simulate/trial/quitter.ts';
import { withStore } from '../../store/store.node.ts';
import { serve } from '../serve.node.ts';
import type { Built } from './build.node.ts';
import { demoProtocol, SIMULATION, STUDY } from './design.ts';
import { answerPhones, sendLogs, wrapPusher } from './town.node.ts';

const demoOptions = z.strictObject({
  /** The demo's own, which holds nothing else. */
  folder: z.string().min(1).default('unlit-demo'),
  port: z.int().min(0).max(65_535).default(8080),
  backbone: z.string().min(1).optional(),
  /** Builds it anew. */
  fresh: z.boolean().default(false),
});

export type DemoOptions = z.input<typeof demoOptions> & RunHooks;

export interface Demo {
  /** Links that sign in. */
  dashboard: string;
  app: string;
  /** Why there is no photo model, if there is none. */
  noPhotos?: string;
  close(): Promise<void>;
}

const STATE = 'unlit-demo.json';
const BEAT = MINUTE;

function save(folder: string, state: Built | null): Promise<void> {
  return writeFolder(folder, { [STATE]: JSON.stringify(state) });
}

/** Null until a build has finished. */
async function savedIn(folder: string): Promise<Built | null> {
  if (existsSync(join(folder, STATE))) return JSON.parse(await readFile(join(folder, STATE), 'utf8'));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // It is about to be emptied.
  if ((await readdir(folder)).length > 0)
    throw new UnlitError('bad-input', 'This folder holds other files.', 'Give --folder a new one.', {
      file: folder,
    });
  return null;
}

async function build(folder: string, backbone: string | undefined, hooks: RunHooks): Promise<Built> {
  hooks.onNote?.('Simulating a trial and training its models. This is done once.');
  await save(folder, null);
  for (const name of await readdir(folder))
    if (name !== STATE) await rm(join(folder, name), { recursive: true });
  const { buildDemo } = await import('./build.node.ts');
  const built = await buildDemo(join(folder, 'data'), folder, backbone, hooks);
  await save(folder, built);
  return built;
}

/** Serves a simulated study in mid-trial, on loopback. Its people live on, and its clock runs only while it does. */
export async function demo(options: DemoOptions = {}): Promise<Demo> {
  const [hooks, given] = splitHooks(options);
  const { folder, port, backbone, fresh } = parseOptions(demoOptions, given);
  const saved = await savedIn(folder);
  const state = saved && !fresh ? saved : await build(folder, backbone, hooks);
  const data = join(folder, 'data');
  // Past whatever happened since the state was last saved.
  const skew = state.now + 2 * BEAT - Date.now();
  const now = (): number => Date.now() + skew;
  const onLog = (entry: object): void => {
    if ('error' in entry) hooks.onNote?.(JSON.stringify(entry));
  };
  const server = await serve({ data, port, now, onLog, wrapPusher });
  const url = server.url.replace('127.0.0.1', 'localhost');
  const roles = [
    { role: 'admin', study: null },
    { role: 'unblinded', study: STUDY },
  ] as const;
  const dashboard = await demoLink('Demo visitor', { data, url, roles: [...roles] });

  const protocol = demoProtocol(!state.noPhotos);
  const residents = state.residents.map((own) => ({
    ...own,
    quitter: new Quitter(own.index, SIMULATION, protocol, own.firstDay),
    seen: new Set(own.seen),
    until: state.now,
  }));
  const stopping = new AbortController();
  const living = withStore(data, async ({ db }) => {
    const town = { url: server.url, now, db, residents, albums: new Map() };
    do {
      await save(folder, { ...state, now: now() });
      await sendLogs(town)
        .then(() => answerPhones(town))
        .catch((error) => onLog({ error: messageOf(error) }));
    } while (await setTimeout(BEAT, true, stopping).catch(() => false));
  });
  return {
    dashboard,
    app: `${url}/app/#recover=${state.recoveryCode}`,
    noPhotos: state.noPhotos,
    async close() {
      stopping.abort();
      await living.finally(server.close);
    },
  };
}

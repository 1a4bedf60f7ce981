// Lives the demo's first weeks on a real server with a fast clock, and trains its models on what came in.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { loadSimulatedForum } from '../../api/admin/community.node.ts';
import { activateModel } from '../../api/admin/register.node.ts';
import { saveStudy } from '../../api/admin/studies.node.ts';
import { trainModel } from '../../api/admin/training.node.ts';
import { simulate } from '../../api/simulate.node.ts';
import { throwIfAborted, UnlitError } from '../../core/errors.ts';
import { writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { DAY, HOUR, SECOND } from '../../core/time.ts';
import { Quitter } from '../../simulate/trial/quitter.ts';
import { createInvitations } from '../../store/invitations.node.ts';
import { withdraw } from '../../store/leaving.node.ts';
import { SETTINGS_FILE, SQLITE } from '../../store/location.node.ts';
import { findPerson, type Person } from '../../store/participants.ts';
import { type Store, withStore } from '../../store/store.node.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { serve } from '../serve.node.ts';
import { enrol, send } from './crowd.node.ts';
import { DAYS, demoProtocol, joiningDay, SIMULATION, STUDY, WITH_PHOTOS, WITH_SENSORS } from './design.ts';
import { type Albums, albumsIn } from './equipment.node.ts';
import { allowPushes, answerPhones, sendLogs, type Town, wrapPusher } from './town.node.ts';

export interface Built {
  /** Why there is no photo model, if there is none. */
  noPhotos?: string;
  /** Of the participant whose app the visitor gets. */
  recoveryCode: string;
  now: number;
  residents: {
    index: number;
    firstDay: number;
    id: string;
    token: string;
    hasSensors: boolean;
    seen: string[];
  }[];
}

const ACTOR = 'Simulated coordinator';
const WITHOUT_PUSH = 12;
/** The days on which a risk model is trained: first on reports alone, then on everything. */
const [FIRST_FIT, SECOND_FIT] = [5, 10];
const TRAINING = {
  sensors: { model: 'trees', folds: 3 },
  photos: { folds: 3, personalDays: 0, ablation: false },
  posts: { folds: 3 },
  risk: { folds: 3 },
} as const;

async function admit(
  town: Town,
  protocol: Protocol,
  index: number,
  codes: Map<string, string>,
): Promise<void> {
  const quitter = new Quitter(index, SIMULATION, protocol, Math.floor(town.now() / DAY));
  const [invitation] = await createInvitations(town.db, STUDY, 1, ACTOR, town.now());
  const hasSensors = index < WITH_SENSORS;
  const { recoveryCode, ...member } = await enrol(town, quitter, invitation, [
    'reports',
    ...(hasSensors ? (['motion'] as const) : []),
    ...(town.albums.has(quitter.person.id) ? (['photo_features'] as const) : []),
  ]);
  if (index !== WITHOUT_PUSH) await allowPushes(town, member);
  codes.set(member.id, recoveryCode);
  town.residents.push({ ...member, index, hasSensors });
}

/** So that the Today page has someone who needs attention. */
async function mishaps(town: Town, store: Store): Promise<void> {
  town.residents[0].hasSensors = false;
  const [, leaver] = town.residents.splice(WITH_PHOTOS, 2);
  await withdraw(store, (await findPerson(store.db, leaver.id)) as Person, 'participant', town.now());
}

/** `data` must not exist. `work` is a folder for passing files. */
export async function buildDemo(
  data: string,
  work: string,
  backbone: string | undefined,
  hooks: RunHooks,
): Promise<Built> {
  const { signal } = hooks;
  const scratch = await mkdtemp(join(work, 'building-'));
  const end = Math.floor(Date.now() / HOUR) * HOUR;
  // At noon in UTC it is the same date in all of the simulator's zones.
  const start = (Math.floor(end / DAY) - DAYS) * DAY + 12 * HOUR;
  let now = start;
  const where = { data, study: STUDY, actor: ACTOR, now: () => now };
  const extras = { people: WITH_PHOTOS, baselineDays: 2, afterDays: 0, members: 120, strength: 0.9 };
  const simulation = await simulate({ ...extras, out: scratch, signal });
  let noPhotos: string | undefined;
  const albums: Albums = await albumsIn(scratch, simulation, backbone).catch((error: unknown) => {
    if (!(error instanceof UnlitError)) throw error;
    noPhotos = error.problem;
    return new Map();
  });
  const protocol = demoProtocol(!noPhotos);
  await writeFile(join(scratch, 'demo.yaml'), stringify(protocol));
  // So that no setting for a real server's database can lead the demo there.
  await writeFolder(data, { [SETTINGS_FILE]: `UNLIT_DATABASE=${SQLITE}\n` });
  await saveStudy(join(scratch, 'demo.yaml'), { data, backbone });

  const train = async (kind: keyof typeof TRAINING, more: object = {}): Promise<void> => {
    const seeing = kind === 'photos' || kind === 'risk' ? { backbone } : {};
    const { version } = await trainModel(kind, { ...where, ...TRAINING[kind], ...seeing, ...more, signal });
    if (kind === 'risk' || kind === 'posts')
      await activateModel(kind, version, {
        ...where,
        unproven: true,
        amendment: 'A model fitted to this study so far',
      });
  };
  await loadSimulatedForum(scratch, { data, study: STUDY, now: end });
  await train('posts');

  const server = await serve({
    data,
    port: 0,
    rateLimit: 1e9,
    durable: false,
    wrapPusher,
    now: () => now,
    onLog: () => undefined,
  });
  try {
    return await withStore(data, async (store) => {
      const town: Town = { url: server.url, now: () => now, db: store.db, albums, residents: [] };
      let others: Promise<void> | undefined;
      const codes = new Map<string, string>();
      for (let hour = start; hour <= end; hour += HOUR) {
        throwIfAborted(signal);
        hooks.onProgress?.((hour - start) / (end - start));
        const day = (hour - start) / DAY;
        now = hour - SECOND;
        await sendLogs(town);
        now = hour;
        for (let index = 0; index < SIMULATION.people; index++)
          if (joiningDay(index) === day) await admit(town, protocol, index, codes);
        if (day === DAYS - 4) await mishaps(town, store);
        if (hour === end - 2 * HOUR)
          await send(town, town.residents[3], [
            { kind: 'answers', survey: 'evening', protocolVersion: 1, time: now, answers: { mood: 1 } },
          ]);
        // An answer can bring a decision, and that a message.
        for (let round = 0; round < 2; round++) {
          await server.tick();
          now++;
          if (!(await answerPhones(town))) break;
        }
        if (day === SECOND_FIT) await train('risk');
        if (day !== FIRST_FIT) continue;
        await train('risk', { sources: ['surveys', 'time', 'history'] });
        others = train('sensors').then(() => (noPhotos ? undefined : train('photos')));
        // A failure is thrown where it is awaited.
        others.catch(() => undefined);
      }
      await others;
      const supported = await store.db
        .selectFrom('participants')
        .select('id')
        .where('arm', '=', 'support')
        .execute();
      const visitor = town.residents.findIndex(
        ({ id, hasSensors }) => !hasSensors && supported.some((own) => own.id === id),
      );
      const [{ id }] = town.residents.splice(visitor, 1);
      return {
        noPhotos,
        now,
        recoveryCode: codes.get(id) as string,
        residents: town.residents.map(({ index, quitter, id, token, hasSensors, seen }) => ({
          index,
          id,
          token,
          hasSensors,
          firstDay: quitter.person.days[0],
          seen: [...seen].slice(-10),
        })),
      };
    });
  } finally {
    await server.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

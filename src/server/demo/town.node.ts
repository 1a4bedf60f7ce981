// The demo's people, going about their days.
import type { Db } from '../../store/tables.ts';
import type { Pusher } from '../prompts/push.node.ts';
import { type Member, newLogs, respond, send, type Venue } from './crowd.node.ts';
import { SIMULATION } from './design.ts';
import { type Albums, motionOf, withSurroundings } from './equipment.node.ts';

export interface Resident extends Member {
  index: number;
  hasSensors: boolean;
}

export interface Town extends Venue {
  db: Db;
  albums: Albums;
  /** Those who still use their phones. */
  residents: Resident[];
}

const STAND_IN = 'simulated:';

/** A push to a simulated phone arrives without leaving the process. A visitor's own browser gets real ones. */
export function wrapPusher(real: Pusher): Pusher {
  return {
    ...real,
    send: async (to, ...rest) => (to.endpoint === STAND_IN ? 'pushed' : real.send(to, ...rest)),
  };
}

export async function allowPushes({ db }: Town, { id }: Member): Promise<void> {
  await db
    .updateTable('participants')
    .set({ push: JSON.stringify({ endpoint: STAND_IN }) })
    .where('id', '=', id)
    .execute();
}

export async function sendLogs(town: Town): Promise<void> {
  await Promise.all(
    town.residents.map((own) => {
      const motion = own.hasSensors ? motionOf(own.quitter, own.until, town.now(), SIMULATION.seed) : [];
      return send(town, own, [...motion, ...withSurroundings(own.quitter, town.albums, newLogs(town, own))]);
    }),
  );
}

/** Returns whether anyone had something new. */
export async function answerPhones(town: Town): Promise<boolean> {
  const waiting = await town.db
    .selectFrom('prompts')
    .select(['participant', 'id'])
    .where(
      'participant',
      'in',
      town.residents.map(({ id }) => id),
    )
    .where('expires', '>', town.now())
    .where('due', '<=', town.now())
    .where('answer', 'is', null)
    .where('cancelled', '=', 0)
    .execute();
  const buzzed = town.residents.filter((own) =>
    waiting.some(({ participant, id }) => participant === own.id && !own.seen.has(id)),
  );
  await Promise.all(
    buzzed.map(async (own) =>
      send(town, own, withSurroundings(own.quitter, town.albums, await respond(town, own))),
    ),
  );
  return buzzed.length > 0;
}

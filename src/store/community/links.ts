import { mayCollect } from '../../trial/consent.ts';
import { findPerson, type Person, peopleIn, phaseAt } from '../participants.ts';
import type { Db, Tables } from '../tables.ts';

export type Link = Tables['forum_links'];

export function mayLink(person: Person, now: number): boolean {
  return person.withdrawn === null && phaseAt(person, now) !== undefined && mayCollect(person, 'forum');
}

/**
 * The links that are consented at this moment, and those that have ended. One ends for good, even if the
 * person agrees again before anything has noticed.
 */
export async function linksOf(
  db: Db,
  study: string,
  now: number,
  author?: string,
): Promise<{ standing: (Link & { person: Person })[]; ended: Link[] }> {
  const links = await db
    .selectFrom('forum_links')
    .selectAll()
    .select(({ exists, selectFrom }) =>
      exists(
        selectFrom('consents')
          .select('consents.id')
          .whereRef('consents.participant', '=', 'forum_links.participant')
          .whereRef('consents.time', '>=', 'forum_links.linked')
          .where('consents.kinds', 'not like', '%forum%'),
      ).as('wasRefused'),
    )
    .where('study', '=', study)
    .$if(author !== undefined, (query) => query.where('author', '=', author as string))
    .execute();
  const people =
    links.length > 1
      ? await peopleIn(db, study)
      : await Promise.all(links.map(({ participant }) => findPerson(db, participant)));
  const byId = new Map(people.map((person) => [person?.id, person]));
  const standing = links.flatMap(({ wasRefused, ...link }) => {
    const person = byId.get(link.participant);
    return person && !wasRefused && mayLink(person, now) ? [{ ...link, person }] : [];
  });
  const kept = new Set(standing.map(({ participant }) => participant));
  return { standing, ended: links.filter(({ participant }) => !kept.has(participant)) };
}

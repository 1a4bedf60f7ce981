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

/** Hands the risk signal each scored post that these authors wrote while linked people were in the study. */
export async function shareScores(db: Db, study: string, authors: Set<string>, now: number): Promise<void> {
  for (const { author, person } of (await linksOf(db, study, now)).standing) {
    if (!authors.has(author)) continue;
    const scored = db
      .selectFrom('posts')
      // Through the link, which may have gone in the meantime.
      .innerJoin('forum_links', (on) =>
        on.onRef('forum_links.study', '=', 'posts.study').onRef('forum_links.author', '=', 'posts.author'),
      )
      .select(({ cast, val }) => [
        'participant',
        cast(val('posts'), 'text').as('source'),
        'time',
        cast(val(now), 'double precision').as('received'),
        'smoking',
      ])
      .where('participant', '=', person.id)
      .where('time', '>=', person.joined)
      .where('smoking', 'is not', null);
    await db
      .insertInto('scores')
      .columns(['participant', 'source', 'time', 'received', 'value'])
      .expression(scored)
      .onConflict((on) => on.doNothing())
      .execute();
  }
}

// Discourse signs no time, gives each retry a new event id, and changes no version when staff delete or
// recover a post. So copies are ordered by what they hold, and where that cannot tell, the post stays down.
import type { Revision } from '../../study/importers/forum-import.ts';
import type { Tables } from '../tables.ts';

export type Removal = Omit<Tables['post_removals'], 'study' | 'id'>;
type Stamp = Pick<Revision, 'version' | 'edited'>;

export interface News extends Revision {
  /** What the forum said had happened, beyond what the copy shows. */
  event?: 'destroyed' | 'recovered';
}

function compare(a: Stamp, b: Stamp): number {
  return a.version - b.version || a.edited - b.edited;
}

function deletion(news: News, held: Stamp | undefined, last: Removal | undefined): Removal | 'ignore' {
  const earlier = last?.reason === 'deleted' ? last : undefined;
  const isRetry = news.deletedAt === earlier?.deleted_at;
  // Older releases send the post as it was before the deletion, so its version says nothing.
  const isUndone = news.withdrawn === 'deleted' && held && news.version < held.version;
  if (isUndone || (held && isRetry && news.deletedAt !== null)) return 'ignore';
  const version = Math.max(news.version, held?.version ?? 0, last?.version ?? 0);
  // After a second deletion, a recovery of this version could be a retry of the first one.
  const isSecond = earlier?.version === version && (held || !isRetry || !earlier.recoverable);
  return {
    reason: 'deleted',
    version,
    edited: news.edited,
    deleted_at: news.deletedAt,
    recoverable: Number(!isSecond),
  };
}

/** What to do with one copy of a post, given the copy that is `held` and how it was `last` taken down. */
export function verdictOn(
  news: News,
  held: Stamp | undefined,
  last: Removal | undefined,
): 'store' | 'ignore' | Removal {
  const { version, edited, withdrawn, event } = news;
  if (last?.reason === 'erased') return 'ignore';
  if (withdrawn === 'deleted' || event === 'destroyed') return deletion(news, held, last);
  if (!held && last?.reason === 'deleted') {
    const isRecovery = event === 'recovered' && version + last.recoverable > last.version;
    if (!isRecovery) return version > last.version ? { ...last, version, recoverable: 1 } : 'ignore';
    if (!withdrawn) return 'store';
  }
  const known = held ?? last;
  const order = known ? compare(news, known) : 1;
  if (withdrawn)
    return order < 0 ? 'ignore' : { reason: 'hidden', version, edited, deleted_at: null, recoverable: 0 };
  // Without versions, the later import is the newer.
  return order > 0 || (order === 0 && held && version === 0) ? 'store' : 'ignore';
}

import type { Status } from '../../core/records.ts';
import type { Stage } from '../../signals/posts/timeline.ts';
import type { Json } from '../tables.ts';

/**
 * A `stale` row waits to be worked out again. It counts changes, so that one made during that work is not
 * taken for done.
 */
export interface CommunityTables {
  communities: {
    study: string;
    /** The webhook's. Checking a signature needs the secret itself, so it cannot be kept as a hash. */
    secret: string | null;
    last_event: number | null;
    last_refusal: number | null;
    /** There is work to do while these two differ. */
    changes: number;
    refreshed: number;
    /** The id of the model that read every post, `none`, or null while all must be read again. */
    scored_with: string | null;
    problem: string | null;
    summary: Json | null;
  };
  posts: {
    study: string;
    id: string;
    thread: string;
    parent: string | null;
    author: string | null;
    time: number;
    week: number;
    /** 0 for a source that has no versions. */
    version: number;
    edited: number;
    /** An id in `post_texts`. Each edit makes a new one. */
    wording: number;
    /** The labels that it has had, or `SETTLED`. */
    turn: number;
    label: Status | null;
    stale: number;
    /** The label, or else the model's guess. Null with neither. */
    status: Status | null;
    /** The chance that the model's likeliest status is wrong. Without a model, a lot drawn below 0. */
    doubt: number;
    /** The abstinence that it states, and whether it admits a relapse. */
    days: number | null;
    unit: number | null;
    relapse: number | null;
  };
  post_texts: { id: number; title: string; text: string };
  /** All that is kept of a post that was taken down, so that a late copy cannot bring it back. */
  post_removals: {
    study: string;
    id: string;
    reason: 'deleted' | 'hidden' | 'erased';
    version: number;
    edited: number;
    deleted_at: string | null;
    /** Whether a recovery of this same version is believed. */
    recoverable: number;
  };
  closed_threads: { study: string; thread: string; reason: 'deleted' | 'private' };
  /** Turns 1 and 2 are the two coders', and 3 is the tie-breaker's. */
  post_labels: { study: string; post: string; turn: number; coder: string; status: Status; time: number };
  forum_members: {
    study: string;
    author: string;
    account: string | null;
    joined: number | null;
    opted_in: number | null;
    opted_in_by: string | null;
    opted_in_how: string | null;
    stale: number;
    stage: Stage;
    /** When they last wrote a post that was not unclear. */
    last_clear: number | null;
    attempts: Json;
    /** The ids of some posts from an attempt that still stands. */
    stories: Json | null;
  };
  forum_links: { participant: string; study: string; author: string; linked: number };
  forum_imports: {
    id: string;
    study: string;
    created: number;
    actor: string;
    files: Json;
    settings: Json;
    state: 'waiting' | 'done' | 'failed';
    report: Json | null;
  };
}

import { STATUSES } from '../../core/records.ts';
import type { Community } from '../../signals/posts/community.ts';
import { type Reading, Tokeniser } from '../../signals/posts/load.node.ts';
import { numbering } from '../../study/forum.node.ts';
import { emptyForum, NOBODY, UNLABELLED } from '../../study/forum.ts';
import type { Tables } from '../tables.ts';
import type { Wording } from './texts.node.ts';

type Post = Pick<Tables['posts'], 'id' | 'thread' | 'parent' | 'author' | 'time' | 'label'> &
  Partial<Wording>;

/** Builds from stored posts what the posts signal otherwise reads from a study folder. */
export class CommunityBuilder {
  readonly #forum = emptyForum();
  readonly #threads = numbering(this.#forum.threads);
  readonly #authors = numbering(this.#forum.authors);
  readonly #tokeniser = new Tokeniser();

  /** Returns the post's row. */
  add({ id, thread, parent, author, time, label, title = '', text = '' }: Post): number {
    const forum = this.#forum;
    this.#tokeniser.add(title, text);
    forum.thread.push(this.#threads.of(thread));
    forum.author.push(author === null ? NOBODY : this.#authors.of(author));
    forum.time.push(time);
    forum.hasParent.push(parent !== null && parent !== id);
    forum.label.push(label ? STATUSES.indexOf(label) : UNLABELLED);
    return forum.ids.push(id) - 1;
  }

  finish(reading: Reading, joined = new Map<string, number | null>()): Community {
    this.#forum.joined = this.#forum.authors.map((author) => joined.get(author) ?? undefined);
    return this.#tokeniser.community(this.#forum, reading);
  }
}

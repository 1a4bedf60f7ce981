import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOn } from './verdict.ts';

/** What Discourse sends as these things are done to a post. Older releases send a deletion's copy from before it. */
function history(deeds, isOlder) {
  let post = { version: 1, edited: 1, withdrawn: null, deletedAt: null, text: 'first' };
  const sent = [post];
  const become = (changes, event) => {
    post = { ...post, ...changes };
    sent.push({ ...post, event });
  };
  for (const [index, deed] of deeds.entries()) {
    const [time, before] = [index + 2, post];
    const revised = { version: post.version + 1, edited: time, text: `text ${time}` };
    if (post.withdrawn) {
      if (!post.deletedAt) become({ ...revised, withdrawn: null });
      become({ withdrawn: null, deletedAt: null }, 'recovered');
    } else if (deed === 'edit') become(revised);
    else if (deed === 'quick edit') become({ ...revised, version: post.version });
    else {
      if (deed === 'author deletes') become({ ...revised, text: '(post deleted by author)' });
      post = { ...post, withdrawn: 'deleted', deletedAt: deed === 'staff delete' ? `at ${time}` : null };
      sent.push({ ...(isOlder ? before : post), event: 'destroyed' });
    }
  }
  return { sent, text: post.withdrawn ? undefined : post.text };
}

function textAfter(deliveries) {
  let held, last;
  for (const news of deliveries) {
    const verdict = verdictOn(news, held, last);
    if (verdict === 'store') held = news;
    else if (verdict !== 'ignore') [held, last] = [undefined, verdict];
  }
  return held?.text;
}

const edits = fc.constantFrom('edit', 'quick edit');
const deletions = fc.constantFrom('staff delete', 'author deletes');
const picks = fc.array(fc.nat(), { maxLength: 12 });
const retriesOf = (sent, places) => places.map((place) => sent[place % sent.length]);
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 500 });

test('edits in any order, with any retries, leave the last text', () => {
  check(fc.array(edits, { maxLength: 5 }), picks, picks, (deeds, before, after) => {
    const { sent, text } = history(deeds);
    expect(textAfter([...retriesOf(sent, before), sent.at(-1), ...retriesOf(sent, after)])).toBe(text);
  });
});

test('no retry of anything brings back a post that ends up deleted', () => {
  check(
    fc.array(fc.oneof(edits, deletions), { maxLength: 7 }),
    fc.boolean(),
    picks,
    (deeds, isOlder, late) => {
      const { sent, text } = history(deeds, isOlder);
      fc.pre(text === undefined);
      expect(textAfter([...sent, ...retriesOf(sent, late)])).toBeUndefined();
    },
  );
});

test('a deletion holds even if it overtakes all that came before it', () => {
  check(
    fc.array(edits, { maxLength: 4 }),
    deletions,
    fc.boolean(),
    picks,
    (deeds, deletion, isOlder, late) => {
      const { sent } = history([...deeds, deletion], isOlder);
      expect(textAfter([sent.at(-1), ...retriesOf(sent, late)])).toBeUndefined();
    },
  );
});

test('a recovered post is back, and a retry of its deletion leaves it so', () => {
  check(fc.array(edits, { maxLength: 3 }), deletions, picks, (deeds, deletion, late) => {
    const { sent, text } = history([...deeds, deletion, 'recover', ...deeds]);
    expect(textAfter([...sent, ...retriesOf(sent, late)])).toBe(text);
    expect(textAfter(history([...deeds, deletion, 'recover', ...deeds], true).sent)).toBe(text);
  });
});

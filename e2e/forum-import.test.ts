import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { check, importStudy } from '../src/api/index.node.ts';
import { unlit } from './support/cli.ts';
import { folderWith, hasShared, read, SHARED } from './support/files.ts';
import { jsonLines, parseJsonLines } from './support/posts.ts';

async function imported(format, source, options = {}) {
  const [out, notes] = [folderWith(), []];
  const summary = await importStudy(format, source, { out, onNote: (note) => notes.push(note), ...options });
  expect((await check(out)).community.posts).toBe(summary.posts);
  return { ...summary, out, notes, rows: parseJsonLines(read(out, 'posts.jsonl')) };
}

describe('reddit', () => {
  const submission = {
    id: 'abc',
    author: '[deleted]',
    created_utc: 1635169638,
    subreddit: 'StopSmoking',
    title: 'Me &amp; you',
    selftext: '[removed]',
  };
  const comment = {
    id: 'abc',
    author: 'ann',
    created_utc: '1635169700',
    subreddit: 'StopSmoking',
    link_id: 't3_abc',
    parent_id: 't3_abc',
    body: '&gt; Hi',
    author_flair_text: '124 days',
  };
  const expected = [
    {
      id: 't1_abc',
      thread: 't3_abc',
      parent: 't3_abc',
      author: 'ann',
      time: '2021-10-25T13:48:20Z',
      title: '',
      text: '> Hi',
    },
    {
      id: 't3_abc',
      thread: 't3_abc',
      parent: null,
      author: null,
      time: '2021-10-25T13:47:18Z',
      title: 'Me & you',
      text: '',
    },
  ];

  test('joins the dumps, keeps equal ids apart, and leaves flair and other subreddits behind', async () => {
    const source = folderWith({
      'RC_2021-10': jsonLines([comment, comment, { ...comment, id: 'x', subreddit: 'cats' }]),
      'RS_2021-10.json.gz': gzipSync(JSON.stringify({ data: [submission] }, null, 2)),
    });
    const { rows, remarks, out } = await imported('reddit', source, { subreddit: 'r/stopsmoking' });
    expect(rows).toEqual(expected);
    expect(remarks).toMatchObject({
      'skipped, as from another subreddit': 1,
      'skipped, as a later copy of a post': 1,
    });
    expect(readdirSync(out)).toEqual(['posts.jsonl']);
  });

  test.skipIf(spawnSync('zstd', ['-V']).error)(
    'reads a dump with a 2 GB window, and refuses one cut short',
    async () => {
      const packed = spawnSync('zstd', ['--long=31'], { input: jsonLines([comment, submission]) }).stdout;
      expect((await imported('reddit', folderWith({ 'RC.zst': packed }))).rows).toEqual(expected);
      await expect(imported('reddit', folderWith({ 'RC.zst': packed.subarray(0, -6) }))).rejects.toThrow(
        'cannot be read',
      );
    },
  );

  test.each([
    [`${jsonLines([comment])}{"id": "cut`, 'row 2: This is not JSON'],
    [
      jsonLines([comment, { ...comment, created_utc: 'soon' }]),
      'row 2: This is not a Reddit submission or comment (created_utc',
    ],
    ['', 'No post was found'],
  ])('a bad dump is named, and nothing is written: %#', async (text, message) => {
    const out = join(folderWith(), 'study');
    const run = await unlit('import', 'reddit', folderWith({ 'c.ndjson': text }), '--out', out);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(existsSync(out)).toBe(false);
  });

  test('never overwrites posts', async () => {
    const out = folderWith({ 'posts.csv': 'labelled' });
    await expect(
      importStudy('reddit', folderWith({ 'c.ndjson': jsonLines([comment]) }), { out }),
    ).rejects.toThrow('in the way');
    expect(readdirSync(out)).toEqual(['posts.csv']);
  });
});

test('discourse: parents by number, the last version, and nothing private or withdrawn', async () => {
  const post = (id, post_number, more) => ({
    id,
    post_number,
    topic_id: 7,
    username: 'ann',
    created_at: `2020-01-0${post_number}T12:00:00-05:00`,
    cooked: `<p>Post ${id}</p>`,
    ...more,
  });
  const posts = [
    post(70, 1, { user_created_at: '2019-01-01T00:00:00Z' }),
    post(7, 3, {
      username: null,
      cooked:
        '<aside class="quote"><blockquote>Day 9</blockquote></aside><p>Yes <img class="emoji" alt=":tada:"></p>',
    }),
    post(72, 4, { reply_to_post_number: 3, raw: [{}] }),
    post(73, 5, { reply_to_post_number: 2, cooked_hidden: true }),
    post(74, 6, { post_type: 4 }),
  ];
  const source = folderWith({
    'topic.json': JSON.stringify(
      { title: 'Hello', post_stream: { posts, stream: [70, 7, 72, 73, 74, 75] } },
      null,
      1,
    ),
    'hooks.jsonl': jsonLines([
      { ping: 'OK' },
      { post: post(72, 4, { reply_to_post_number: 3, version: 2, cooked: 'Edited' }) },
      { post: post(80, 1, { topic_id: 8, topic_archetype: 'private_message' }) },
    ]),
  });
  const { rows, notes, out, remarks } = await imported('discourse', source);
  expect(rows.map(({ id, parent, author, title, text }) => [id, parent, author, title, text])).toEqual([
    ['70', null, 'ann', 'Hello', 'Post 70'],
    ['7', '70', null, '', '> Day 9\nYes :tada:'],
    ['72', '7', 'ann', '', 'Edited'],
    ['73', 'topic-7/2', 'ann', '', ''],
  ]);
  expect(rows[0].time).toBe('2020-01-01T17:00:00Z');
  expect(remarks['skipped, as private']).toBe(2);
  expect(notes).toEqual([expect.stringContaining('1 more post')]);
  expect(read(out, 'authors.jsonl')).toBe('{"author":"ann","joined":"2019-01-01T00:00:00Z"}\n');
});

test('convokit: titles, both spellings, and utterances with no time', async () => {
  const source = folderWith({
    'conversations.json': JSON.stringify({ p: { meta: { title: 'Day 3' } } }),
    'utterances.jsonl': jsonLines([
      { id: 'p', conversation_id: 'p', speaker: 'ann', 'reply-to': null, timestamp: 1325714498, text: '' },
      { id: 'c', root: 'p', user: '[deleted]', reply_to: 'gone', timestamp: null, text: 'Hi' },
      { id: 'd', root: 'p', user: 'bob', reply_to: 'p', timestamp: 1325721216, text: '[deleted]' },
      { id: 'q', root: 'q', user: 'bob', timestamp: null, text: 'Lost' },
    ]),
  });
  const { rows, remarks } = await imported('convokit', source);
  expect(rows.map(({ id, parent, author, title, time }) => [id, parent, author, title, time])).toEqual([
    ['p', null, 'ann', 'Day 3', '2012-01-04T22:01:38Z'],
    ['d', 'p', 'bob', '', '2012-01-04T23:53:36Z'],
    ['c', 'gone', null, '', '2012-01-04T23:53:36Z'],
  ]);
  expect(remarks['skipped, as nothing in its thread has a time']).toBe(1);
});

test.skipIf(!hasShared).each([
  ['discourse', { posts: 6, threads: 2 }],
  ['reddit', { posts: 6, threads: 6, authors: 5 }],
  ['convokit', { posts: 3, threads: 1, authors: 3 }],
])('the sample export of %s is read whole', async (format, counts) => {
  expect(await imported(format, join(SHARED, 'formats', format))).toMatchObject(counts);
});

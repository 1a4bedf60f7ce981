import { Random } from '../../src/core/random.ts';
import { DAY, HOUR, isoTime, MINUTE } from '../../src/core/time.ts';
import { folderWith } from './files.ts';

export const FIRST_DAY = Date.UTC(2025, 4, 5);
const WORDS = {
  quit: ['smoke free and proud', 'another clean week behind me', 'have not touched one since spring'],
  smoking: ['bought a pack again', 'still smoking every evening', 'cannot seem to put them down'],
};

const HEADERS = {
  participants: 'participant,timezone,quit_date',
  decisions: 'participant,time,available,probability,treated,outcome',
  events: 'participant,time,received,event',
  surveys: 'participant,time,received,urge,place,mood,note',
  sensors: 'participant,time,received,acc_x,acc_y,acc_z',
  photos: 'participant,time,received,id,trigger,smoking',
  posts: 'id,thread,author,time,text,status',
  authors: 'author,joined,participant',
};

/**
 * The tables of a study in which an urge, a place, restlessness and a bad day each bring on lapses by
 * themselves. With `signal` 0 the records look the same and the lapses come at random.
 */
export function riskTables({ people = 12, days = 8, signal = 1, seed = 1, streams = true } = {}) {
  const tables = Object.fromEntries([...Object.keys(HEADERS), 'photo_features'].map((name) => [name, []]));
  for (let index = 0; index < people; index++) {
    const [id, random] = [`person-${index}`, new Random(seed, index)];
    const add = (table, time, ...cells) => tables[table].push([id, isoTime(time), isoTime(time), ...cells]);
    const photo = (time, trigger, smoky, smoking) => {
      const features = Array.from({ length: 16 }, (_, i) => random.normal(i < 4 && smoky ? 2 : 0, 1));
      add('photos', time, `${id}-${time}`, trigger, smoking);
      tables.photo_features.push({ id: `${id}-${time}`, backbone: 'a'.repeat(64), features });
    };
    tables.participants.push([id, 'UTC', '2025-05-05']);
    tables.authors.push([`author-${index}`, '2025-01-01', id]);
    for (let day = FIRST_DAY; day < FIRST_DAY + days * DAY; day += DAY) {
      const status = random.chance(0.3) ? 'smoking' : 'quit';
      const post = `${id}-${day}`;
      tables.posts.push([
        post,
        post,
        `author-${index}`,
        isoTime(day + 7 * HOUR),
        random.pick(WORDS[status]),
        status,
      ]);
      for (let time = day + 8 * HOUR; time <= day + 20 * HOUR; time += HOUR) {
        const [urge, smoky, restless] = [1 + random.below(5), random.chance(0.2), random.chance(0.2)];
        tables.decisions.push([id, isoTime(time), 1, 0.5, 0, '']);
        const [place, note] = [random.pick(['home', 'work']), `secret ${random.below(1e6)}`];
        add('surveys', time - 2 * MINUTE, urge, place, 1 + random.below(5), note);
        photo(time - 2 * MINUTE, 'random', smoky, 0);
        for (let step = 10; step > 0; step--)
          add(
            'sensors',
            time - step * 30_000,
            ...[0, 0, 9.8].map((rest) => random.normal(rest, restless ? 2 : 0.3).toFixed(2)),
          );
        const causes = [urge === 5, smoky, restless, status === 'smoking'];
        if (!causes.some((cause) => random.chance(signal * (cause ? 0.3 : 0.005) + (1 - signal) * 0.05)))
          continue;
        add('events', time + 3 * MINUTE, 'lapse');
        photo(time + 3 * MINUTE, 'report', random.chance(0.8), 1);
      }
    }
  }
  // Members of the forum who are not in the study, so that every base model has words to learn.
  for (const [status, texts] of Object.entries(WORDS))
    for (let index = 0; index < 18; index++) {
      const id = `${status}-${index}`;
      tables.posts.push([
        id,
        id,
        `member-${id}`,
        isoTime(FIRST_DAY + index * HOUR),
        texts[index % 3],
        status,
      ]);
    }
  const { participants, decisions, events, surveys } = tables;
  return streams ? tables : { participants, decisions, events, surveys };
}

export function riskStudy(tables) {
  const files = Object.entries(tables).map(([name, rows]) =>
    name in HEADERS
      ? [`${name}.csv`, [HEADERS[name], ...rows].join('\n')]
      : [`${name}.jsonl`, rows.map((row) => JSON.stringify(row)).join('\n')],
  );
  return folderWith({ 'study.yaml': 'simulated: true', ...Object.fromEntries(files) });
}

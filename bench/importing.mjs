import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Random } from '../dist/core/random.js';
import { peer, race, run, unlit, WORK } from './harness.mjs';

const HOUR = 3_600_000;
const START = Date.UTC(2024, 4, 13);
/** How many readings each export has. The largest is fifty hours of two sensors. */
const SIZES = (process.env.BENCH_READINGS ?? '7200,360000,3600000').split(',').map(Number);

function save(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, content);
}

/** Simulated readings at 10 Hz, in stretches of up to an hour. One in fifty is sent twice. */
function* stretches(count, people, size) {
  const random = new Random(1, String(size));
  for (let first = 0; first < count; first += 36_000) {
    const stretch = first / 36_000;
    const start = START + HOUR * Math.floor(stretch / people);
    const rows = Array.from({ length: Math.min(36_000, count - first) }, (_, row) => [
      start + 100 * row + random.below(3),
      ...[0, 0.6, 0.8].map((share) => Math.fround(size * random.normal(share, 0.05))),
    ]);
    const id = `0000000${stretch % people}-5a1c-4b81-8460-41ab096b54bb`;
    yield { id, start, rows: rows.flatMap((row) => (random.chance(0.02) ? [row, row] : [row])) };
  }
}

const iso = (time) => new Date(time).toISOString();
const short = (value) => Number(value.toPrecision(8));

const WRITERS = {
  beiwe(folder, count) {
    for (const [stream, size] of Object.entries({ accelerometer: 9.8, gyro: 0.5 }))
      for (const { id, start, rows } of stretches(count / 2, 5, size)) {
        const lines = rows.map(([time, ...xyz]) => [time, iso(time).slice(0, -1), 'unknown', ...xyz].join());
        const name = `${iso(start).slice(0, 13).replace('T', ' ')}_00_00+00_00.csv`;
        save(
          join(folder, id.slice(0, 8), stream, name),
          ['timestamp,UTC time,accuracy,x,y,z', ...lines].join('\n'),
        );
      }
  },
  radar(folder, count) {
    const header =
      'key.projectId,key.userId,key.sourceId,value.time,value.timeReceived,value.x,value.y,value.z';
    for (const [topic, size] of Object.entries({ acceleration: 1, gyroscope: 0.5 }))
      for (const { id, start, rows } of stretches(count / 2, 5, size)) {
        const lines = rows.map(([time, ...xyz]) => {
          const seconds = `${time / 1e12}E9`;
          return ['STUDY', id, id, seconds, seconds, ...xyz.map(short)].join();
        });
        const name = `${iso(start).slice(0, 13).replaceAll('-', '').replace('T', '_')}00.csv.gz`;
        save(
          join(folder, id, `android_phone_${topic}`, name),
          gzipSync(`${[header, ...lines].join('\n')}\n`),
        );
      }
  },
  aware(folder, count) {
    for (const [table, size] of Object.entries({ accelerometer: 9.8, gyroscope: 0.5 })) {
      const file = join(folder, `${table}.csv`);
      save(file, 'timestamp,device_id,double_values_0,double_values_1,double_values_2,accuracy,label\n');
      for (const { id, rows } of stretches(count / 2, 5, size))
        save(file, rows.map(([time, ...xyz]) => `${[time, id, ...xyz, 3].join()},\n`).join(''));
    }
  },
  'sensor-logger'(folder, count) {
    const recording = `${folder}-recording`;
    rmSync(recording, { recursive: true, force: true });
    save(
      join(recording, 'Metadata.csv'),
      'recording timezone,platform,device id\nEurope/London,android,phone',
    );
    for (const [name, size] of Object.entries({ TotalAcceleration: 9.8, Gyroscope: 0.5 })) {
      const file = join(recording, `${name}.csv`);
      save(file, 'time,seconds_elapsed,z,y,x\n');
      for (const { rows } of stretches(count / 2, 1, size))
        save(
          file,
          rows
            .map(([time, x, y, z]) => `${[`${time}263000`, (time - START) / 1000, z, y, x].join()}\n`)
            .join(''),
        );
    }
    mkdirSync(folder);
    const files = readdirSync(recording).map((name) => join(recording, name));
    run([peer('')[0], '-m', 'zipfile', '-c', join(folder, 'recording.zip'), ...files]);
    rmSync(recording, { recursive: true });
  },
};

export function importing() {
  const out = join(WORK, 'imported');
  const afresh = (command) => ['sh', '-c', 'rm -rf "$0" && exec "$@"', out, ...command];
  const note = (output) => `${JSON.parse(output).written['sensors.csv']} rows`;
  for (const count of SIZES)
    for (const [platform, write] of Object.entries(WRITERS)) {
      const folder = join(WORK, `export-${platform}-${count}`);
      if (!existsSync(`${folder}.done`)) {
        rmSync(folder, { recursive: true, force: true });
        write(folder, count);
        writeFileSync(`${folder}.done`, '');
      }
      const contenders = {
        Unlit: afresh(unlit('import', platform, folder, '--out', out, '--json')),
        'pyarrow and NumPy': afresh(peer('import_phones.py', platform, folder, out)),
      };
      race(`Importing ${count.toLocaleString('en')} simulated readings from ${platform}`, 2, contenders, {
        note,
      });
    }
}

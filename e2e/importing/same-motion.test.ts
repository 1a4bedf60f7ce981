import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packed, unpacked } from '../../src/store/chunks.ts';
import { loggerSource, readingsIn } from '../../src/study/importers/sensor-logger-push.ts';
import { columnsOf, readingOf } from '../../src/web/participant/device/burst.ts';
import { awareCsv, beiweCsv, csv, G, imported, loggerCsv, metadataCsv, NOON, radarCsv } from './support.ts';

const COLUMNS = ['acc_x', 'acc_y', 'acc_z', 'gyro_x', 'gyro_y', 'gyro_z'];

const within = (limit) => fc.integer({ min: -1e9, max: 1e9 }).map((part) => (limit * part) / 1e9);
const vector = (limit) => fc.tuple(within(limit), within(limit), within(limit));
const moment = fc.record({
  pause: fc.integer({ min: 1, max: 90_000 }),
  tilt: within(Math.PI),
  turn: within(Math.PI),
  push: vector(2),
  spin: vector(10),
});

/** What truly happened, in m/s² and rad/s on Android's axes. */
function motionOf(moments) {
  let time = NOON;
  return moments.map(({ pause, tilt, turn, push, spin }) => {
    const gravity = [Math.sin(tilt) * Math.cos(turn), Math.sin(tilt) * Math.sin(turn), Math.cos(tilt)].map(
      (part) => G * part,
    );
    time += pause;
    return { time, gravity, push, spin, total: push.map((part, axis) => part + gravity[axis]) };
  });
}

/** Each platform's export of that motion, by that platform's own documents. */
function exportsOf(motion) {
  const as = (part, factor = 1) =>
    motion.map((own) => [own.time, ...own[part].map((value) => factor * value)]);
  const logger = (sign, metadata) => ({
    'Metadata.csv': metadata,
    'Accelerometer.csv': loggerCsv(as('push', sign)),
    'Gravity.csv': loggerCsv(as('gravity', sign)),
    'Gyroscope.csv': loggerCsv(as('spin')),
  });
  const deviceMotion = csv(
    [
      'timestamp',
      ...['rotation_rate', 'gravity', 'user_accel'].flatMap((part) =>
        [...'xyz'].map((axis) => `${part}_${axis}`),
      ),
    ],
    motion.map(({ time, spin, gravity, push }) => [
      time,
      ...spin,
      ...[...gravity, ...push].map((value) => -value / G),
    ]),
  );
  const raw = (factor) => ({
    'AccelerometerUncalibrated.csv': loggerCsv(as('total', factor)),
    'Gyroscope.csv': loggerCsv(as('spin')),
  });
  return [
    ...[1, -1 / G].flatMap((factor) => [
      [
        'beiwe',
        {
          'ann/accelerometer/1.csv': beiweCsv(as('total', factor), '\n'),
          'ann/gyro/1.csv': beiweCsv(as('spin'), '\n'),
        },
      ],
      [
        'aware',
        { 'accelerometer.csv': awareCsv(as('total', factor)), 'gyroscope.csv': awareCsv(as('spin')) },
      ],
      ['sensor-logger', raw(factor)],
    ]),
    ['beiwe', { 'ann/devicemotion/1.csv': deviceMotion }],
    [
      'radar',
      {
        'android_phone_acceleration/1.csv': radarCsv(as('total', 1 / G)),
        'android_phone_gyroscope/1.csv': radarCsv(as('spin')),
      },
    ],
    [
      'radar',
      {
        'sensorkit_acceleration/1.csv': radarCsv(as('total', -1 / G)),
        'sensorkit_rotation_rate/1.csv': radarCsv(as('spin')),
      },
    ],
    [
      'sensor-logger',
      { ...logger(1, metadataCsv('android')), 'TotalAcceleration.csv': loggerCsv(as('total')) },
    ],
    ['sensor-logger', logger(1, metadataCsv('android'))],
    ['sensor-logger', logger(1, metadataCsv('ios', 'true'))],
    ['sensor-logger', logger(-1, metadataCsv('ios', 'false'))],
    ['sensor-logger', { ...logger(-1, metadataCsv('ios')), ...raw(-1 / G) }],
  ];
}

/** As the server stores a burst and reads it back. */
function stored(burst) {
  const chunk = { time: burst.time, readings: burst.offsets.length, data: packed(burst) };
  return [...unpacked(chunk)].map(([time, values]) => [time, ...values.slice(0, 6)]);
}

function fromWebApp(motion, sign) {
  const readings = motion.map(({ time, total, spin }) => {
    const [[x, y, z], [alpha, beta, gamma]] = [
      total.map((own) => sign * own),
      spin.map((own) => (180 * own) / Math.PI),
    ];
    return readingOf({
      timeStamp: time - NOON,
      accelerationIncludingGravity: { x, y, z },
      rotationRate: { alpha, beta, gamma },
    });
  });
  return stored({
    time: motion[0].time,
    source: sign < 0 ? 'devicemotion-ios' : 'devicemotion',
    ...columnsOf(readings),
  });
}

function fromPush(motion, sign) {
  const entry = (name, time, [x, y, z], factor) => ({
    name,
    time: time * 1e6 + 2e5,
    values: { x: factor * x, y: factor * y, z: factor * z },
  });
  const { times, channels } = readingsIn(
    motion.flatMap(({ time, push, gravity, spin }) => [
      entry('accelerometer', time, push, sign),
      entry('gravity', time, gravity, sign),
      entry('gyroscope', time, spin, 1),
    ]),
  );
  return stored({
    time: times[0],
    source: loggerSource(sign < 0),
    offsets: times.map((time) => time - times[0]),
    channels,
  });
}

test('one motion gives the same numbers from every platform and phone, imported or live', () =>
  fc.assert(
    fc.asyncProperty(fc.array(moment, { minLength: 1, maxLength: 40, size: 'max' }), async (moments) => {
      const motion = motionOf(moments);
      const expectMotion = (rows, tolerance, what) => {
        expect(
          rows.map(([time]) => time),
          what,
        ).toEqual(motion.map(({ time }) => time));
        const errors = motion.flatMap(({ total, spin }, row) =>
          [...total, ...spin].map((value, column) => Math.abs(value - rows[row][1 + column])),
        );
        expect(Math.max(...errors), what).toBeLessThan(tolerance);
      };
      for (const [format, files] of exportsOf(motion)) {
        const { rows, converted } = await imported(format, files);
        const numbers = rows().map((row) => [
          Date.parse(row.time),
          ...COLUMNS.map((name) => Number.parseFloat(row[name])),
        ]);
        expectMotion(numbers, 6e-7, `${format}: ${converted}`);
      }
      for (const sign of [1, -1]) {
        expectMotion(fromPush(motion, sign), 1e-6, `push, sign ${sign}`);
        // The app keeps four decimals.
        expectMotion(fromWebApp(motion, sign), 6e-5, `web app, sign ${sign}`);
      }
    }),
    { numRuns: 4, endOnFailure: true },
  ));

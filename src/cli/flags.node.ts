// Flags only turn text into values. The library checks them and holds the defaults.
import { InvalidArgumentError, Option } from 'commander';

const MINUTES_IN = { s: 1 / 60, m: 1, min: 1, h: 60 };

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function words(text: string): string[] {
  return text.split(',').map((word) => word.trim());
}

function minutes(text: string): number {
  const match = /^(\d+\.?\d*|\.\d+) ?(s|m|min|h)?$/.exec(text);
  if (!match) throw new InvalidArgumentError('Give minutes, or a length such as 90s, 5m or 1h.');
  return Number(match[1]) * MINUTES_IN[(match[2] ?? 'm') as keyof typeof MINUTES_IN];
}

type Flag = [flags: string, description: string, parse?: (text: string, earlier: never) => unknown];

export function group(heading: string, flags: Flag[]): Option[] {
  return flags.map(([name, description, parse]) => {
    const option = new Option(name, description).helpGroup(heading);
    return parse ? option.argParser(parse as (text: string) => unknown) : option;
  });
}

export const READING = group('Reading the study:', [
  ['--timezone <zone>', 'IANA zone of people who have none, such as Europe/London'],
  ['--dates <order>', 'day-first or month-first, for dates such as 01/05/2024'],
  [
    '--table-units <a=x,b=y>',
    'if not the usual ones, such as acc=g,gyro=deg/s,mag=gauss,probability=percent',
  ],
]);

export const JOBS = group('Options:', [['--jobs <n>', 'processes to use (default: one a core)', number]]);

export const BACKBONE = group('Options:', [
  [
    '--backbone <name or folder>',
    'photos: google/mobilenet_v2_1.0_224 (default) or facebook/dinov2-small; the posts encoder: sentence-transformers/all-MiniLM-L6-v2',
  ],
]);

export const POINTS = group('Risk:', [
  ['--points <kind>', 'score at decisions, surveys or hours (default: the first that the study has)'],
]);

export const FITTING = [
  ...group('Options:', [
    [
      '--model <a,b>',
      'sensors: blend (default), trees, cnn, lstm, bilstm, cnn-lstm, cnn-bilstm; photos: quiteye (default), image-only; posts: linear (default), encoder, bayes, logistic, c45, svm, boosted-stumps, boosted-c45',
      words,
    ],
    ['--protocol <name>', 'honest (default) or paper'],
    ['--epochs <n>', 'exactly this many, with no early stop', number],
    ['--batch <n>', 'default: 64 for sensors, 8 for fine-tuning photos, 5 for the encoder', number],
    [
      '--learning-rate <x>',
      'default: 0.001 for sensors, 0.00001 for fine-tuning photos, 0.00005 for the encoder',
      number,
    ],
    ['--seed <n>', 'default: 1', number],
  ]),
  ...JOBS,
  ...group('Sensors and risk:', [
    [
      '--horizon <length>',
      'the period foretold, such as 90m (default: 5m for sensors, 1h for risk)',
      minutes,
    ],
    ['--alerts-per-day <n>', 'budget that sets the threshold (default: 5 for sensors, 3 for risk)', number],
  ]),
  ...group('Risk:', [
    ['--sources <a,b>', 'of surveys, time, history, sensors, photos, posts (default: all there are)', words],
    ['--items <a,b>', 'the survey columns to read (default: all that hold answers)', words],
  ]),
  ...POINTS,
  ...group('Sensors:', [
    ['--sensors <a,b>', 'of acc, gyro, mag, light, time (default: all there are)', words],
    ['--phase <name>', 'only before, or only after, quitting'],
    ['--gap <length>', 'from a window’s end to the period it foretells (default: 1m)', minutes],
    ['--quit-window <days>', 'days left out before the quit date (default: 5)', number],
    ['--negatives-per-positive <n>', 'most negatives trained on (default: 5)', number],
  ]),
  ...group('Sensor networks:', [
    ['--filters <n>', 'convolution filters (default: 128)', number],
    ['--kernel <n>', 'their width in rows (default: 10)', number],
    ['--pool <n>', 'width of the max-pool (default: 3)', number],
    ['--units <n>', 'LSTM units each way (default: 64)', number],
    ['--dense <a,b>', 'hidden dense layers (default: 64,32)', (text) => words(text).map(number)],
    ['--l2 <x>', 'penalty on the filters (default: 0.001)', number],
  ]),
  ...BACKBONE,
  ...group('Photos:', [
    [
      '--fine-tune <all or n>',
      'also train the whole backbone, or its last n blocks',
      (text) => (text === 'all' ? text : number(text)),
    ],
  ]),
  ...group('Posts:', [
    ['--retrospective', 'also read the replies that came after a post (default with --protocol paper)'],
    ['--no-retrospective', 'read only what existed when it was written'],
    ['--lexicon <file>', 'phrases for another addiction; see unlit lexicon'],
    ['--min-authors <n>', 'learn no word that fewer authors used (default: 5)', number],
    ['--dimensions <n>', 'of Doc2Vec’s vectors, in model 2 (default: 200)', number],
  ]),
];

export const EVALUATING = [
  ...group('Options:', [
    ['--folds <n>', 'default: 5', number],
    [
      '--split <name>',
      'sensors: people (default), leave-one-out or time; risk: people (default) or leave-one-out; posts: author (default), thread or random',
    ],
  ]),
  ...group('Sensors:', [
    ['--compare-sensors', 'add the table of sensor sets (default without --model)'],
    ['--no-compare-sensors', 'leave it out'],
  ]),
  ...group('Photos:', [
    ['--personal-days <n>', 'days that the personalised model trains on (default: 10)', number],
    ['--ablation', 'refit without each group of features (default)'],
    ['--no-ablation', 'refit only without the photo'],
    ['--show-photos <n>', 'put participants’ highest and lowest scoring photos in the report', number],
  ]),
  ...group('Posts:', [
    ['--label <column>', 'evaluate this 0/1 column in place of status'],
    ['--degree <n>', 'of the SVM’s kernel (default: 1)', number],
  ]),
];

export const RECOMMENDING = group('Options:', [['--count <n>', 'default: 5', number]]);

export const SIMULATION = group('Options:', [
  ['--seed <n>', 'default: 1', number],
  ['--people <n>', 'default: 8', number],
  ['--baseline-days <n>', 'days of smoking as usual (default: 14)', number],
  ['--after-days <n>', 'days after quitting; with 0 nobody quits (default: 14)', number],
  ['--photo-days <n>', 'baseline days on which photos are taken (default: 14)', number],
  ['--members <n>', 'of the forum; with 0 there is none (default: 60)', number],
  ['--strength <0-1>', 'share of events that the planted signal precedes (default: 0.7)', number],
  ['--routine <0-1>', 'how closely events keep to usual hours (default: 0.7)', number],
  ['--pickup <0-1>', 'share of reports that show the phone being picked up (default: 1)', number],
  ['--trial', 'a micro-randomised trial, with no sensors, photos or forum'],
  ['--risk-ratio <0-1>', 'trial: the planted effect of a message on smoking (default: 0.7)', number],
  [
    '--reporting-bias <0-1>',
    'trial: share of unlogged lapses that a message gets logged (default: 0.9)',
    number,
  ],
  ['--control-arm', 'trial: half the people get no messages'],
]);

export const DATA = group('Options:', [
  ['--data <folder>', 'the server’s data (default: unlit-data)'],
  ['--database <url>', 'PostgreSQL in place of SQLite; or set UNLIT_DATABASE'],
  ['--objects <url>', 'S3 bucket for photos and models; or set UNLIT_OBJECTS'],
]);

export const STUDY = group('Options:', [['--study <id>', 'which one, if the server has several']]);

export const WORKERS = group('To hand the fits to `unlit worker` processes, give both:', [
  ['--database <url>', 'their PostgreSQL'],
  ['--objects <url>', 'their S3 bucket, through which your data then passes'],
]);

export const LEASE = group('Options:', [
  ['--lease <seconds>', 'with PostgreSQL: how long a silent process keeps its work (default: 30)', number],
]);

export const METRICS = group('Options:', [
  ['--metrics-port <n>', 'serve Prometheus metrics there, at /metrics (default: off)', number],
  ['--metrics-host <address>', 'default: 127.0.0.1, which only this machine can reach'],
]);

export const SERVING = group('Options:', [
  ['--port <n>', 'default: 8080', number],
  ['--host <address>', 'default: 127.0.0.1, which only this machine can reach'],
  ['--url <address>', 'where phones reach the server, such as https://study.example.org'],
  ['--rate-limit <n>', 'requests a minute for one token (default: 600)', number],
  ['--proxies <a,b>', 'addresses or ranges of proxies on other machines, such as 10.0.0.0/8', words],
  ['--push-origins <a,b>', 'push services to allow besides the browsers’ own', words],
]);

export const INVITING = group('Options:', [
  ['--count <n>', 'default: 1', number],
  ['--url <address>', 'where phones reach the server (default: http://localhost:8080)'],
  ['--qr <folder>', 'also write each link’s QR code there'],
]);

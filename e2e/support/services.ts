// Real PostgreSQL and SeaweedFS servers, on loopback. The shared pair starts when a test first asks for it.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { AwsClient } from 'aws4fetch';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';
const FOLDERS = [
  ...process.env.PATH.split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
  '/opt/seaweedfs/bin',
];
const find = (program) => FOLDERS.map((folder) => join(folder, program)).find(existsSync);

/** For `describe.skipIf(!hasServices)`. In CI, a missing program fails the test. */
export const hasServices = Boolean(process.env.CI || (find('initdb') && find('weed')));
export const BACKENDS = ['sqlite', 'postgres'];
/** With UNLIT_TEST_BACKEND=postgres, every test of the server runs on PostgreSQL and S3. */
export const DEFAULT_BACKEND = process.env.UNLIT_TEST_BACKEND ?? 'sqlite';

const WEED_FLAGS = `-s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock
  -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.raftHashicorp -master.electionTimeout=1s
  -master.volumeSizeLimitMB=100 -volume.max=5000 -volume.minFreeSpace=0`;

const newName = () => `t${randomBytes(8).toString('hex')}`;

function program(name) {
  if (!find(name)) throw new Error(`${name} is not installed: see .ci/run.`);
  return find(name);
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function patiently(attempt) {
  for (const deadline = Date.now() + 90_000; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  return { uid, gid };
}

async function createDatabase(url) {
  const name = newName();
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return url.replace(/postgres$/, name);
}

async function createBucket(address) {
  const { origin, username, password } = new URL(address);
  const client = new AwsClient({
    accessKeyId: username,
    secretAccessKey: password,
    service: 's3',
    retries: 0,
  });
  const name = newName();
  // The first write waits for the volume server, and for the bucket's volume to be made.
  for (const [method, path, body] of [
    ['PUT', ''],
    ['PUT', '/ready', 'yes'],
    ['DELETE', '/ready'],
  ]) {
    const response = await client.fetch(`${origin}/${name}${path}`, { method, body });
    if (!response.ok) throw new Error(await response.text());
  }
  return `${address}/${name}`;
}

const stopPostgres = (folder, mode) => pgCtl(folder, 'stop', '-m', mode);
const pgCtl = (folder, ...args) =>
  promisify(execFile)(
    program('pg_ctl'),
    ['-D', join(folder, 'db'), '-l', join(folder, 'log'), '-w', ...args],
    { ...owner(), cwd: folder },
  );

/** A PostgreSQL of one's own. It sorts as people do, so that any reliance on byte order shows. */
export async function startPostgres({ durable = false, parent = tmpdir() } = {}) {
  const folder = mkdtempSync(join(parent, 'unlit-postgres-'));
  const [port] = await freePorts(1);
  const password = newName();
  writeFileSync(join(folder, 'password'), password);
  if (owner().uid) chownSync(folder, owner().uid, owner().gid);
  const how =
    '-D db -U unlit -A password --pwfile password -E UTF8 --locale C --locale-provider icu --icu-locale en --no-sync';
  await promisify(execFile)(program('initdb'), how.split(' '), { ...owner(), cwd: folder });
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c max_connections=300 -c fsync=${durable}`;
  const start = () => pgCtl(folder, 'start', '-o', settings);
  /** `immediate` is a crash, and `fast` an orderly stop. */
  const stop = (mode = 'immediate') => stopPostgres(folder, mode);
  await start();
  const url = `postgres://unlit:${password}@127.0.0.1:${port}/postgres`;
  return {
    url,
    folder,
    start,
    stop,
    restart: (mode) => stop(mode).then(start),
    freshDatabase: () => createDatabase(url),
    close: () =>
      stop()
        .catch(() => undefined)
        .then(() => rmSync(folder, { recursive: true, force: true })),
  };
}

/** A SeaweedFS of one's own. */
export async function startObjectStore({ parent = tmpdir() } = {}) {
  const folder = mkdtempSync(join(parent, 'unlit-objects-'));
  const ports = await freePorts(8);
  const credentials = [{ accessKey: newName(), secretKey: newName() }];
  const identities = [{ name: 'unlit', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const flags = [
    ...['s3', 'master', 'volume', 'filer'].flatMap((part, i) => [
      `-${part}.port=${ports[2 * i]}`,
      `-${part}.port.grpc=${ports[2 * i + 1]}`,
    ]),
    ...WEED_FLAGS.split(/\s+/),
  ];
  const child = spawn(program('weed'), ['server', `-dir=${folder}`, ...flags], {
    cwd: folder,
    stdio: 'ignore',
    env: { WEED_MASTER_VOLUME_GROWTH_COPY_1: '1' },
  });
  child.unref();
  const address = `http://${credentials[0].accessKey}:${credentials[0].secretKey}@127.0.0.1:${ports[0]}`;
  const close = async () => {
    child.ref();
    if (child.kill('SIGKILL')) await once(child, 'exit');
    rmSync(folder, { recursive: true, force: true });
  };
  await patiently(() => createBucket(address)).catch((error) => close().then(() => Promise.reject(error)));
  return { address, pid: child.pid, close, freshBucket: () => createBucket(address) };
}

/** The first test process to ask starts it, and the others wait for its note. */
async function shared(name, start) {
  const parent = process.env.UNLIT_TEST_SERVICES;
  const note = join(parent, `${name}.json`);
  if (mkdirSync(join(parent, name), { recursive: true })) {
    writeFileSync(
      `${note}.new`,
      JSON.stringify(await start({ parent }).catch(({ message }) => ({ message }))),
    );
    renameSync(`${note}.new`, note);
  }
  const service = await patiently(() => JSON.parse(readFileSync(note, 'utf8')));
  if (service.message) throw new Error(service.message);
  return service;
}

export const freshDatabase = async () => createDatabase((await shared('postgres', startPostgres)).url);
export const freshBucket = async () => createBucket((await shared('objects', startObjectStore)).address);

/** Makes `data` a folder that leads every command and call to these, or else to a fresh database and bucket. */
export async function onPostgres(data, given = {}) {
  const [database, objects] = await Promise.all([
    given.database ?? freshDatabase(),
    given.objects ?? freshBucket(),
  ]);
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'store.env'), `UNLIT_DATABASE=${database}\nUNLIT_OBJECTS=${objects}\n`);
  return { data, database, objects };
}

/** Vitest's global set-up. It returns what stops the shared servers. */
export default function setup() {
  const parent = mkdtempSync(join(tmpdir(), 'unlit-services-'));
  chmodSync(parent, 0o711);
  process.env.UNLIT_TEST_SERVICES = parent;
  return async () => {
    for (const name of readdirSync(parent).filter((own) => own.endsWith('.json'))) {
      const { folder, pid } = JSON.parse(readFileSync(join(parent, name), 'utf8'));
      if (pid) process.kill(pid, 'SIGKILL');
      if (folder) await stopPostgres(folder, 'immediate');
    }
    rmSync(parent, { recursive: true, force: true, maxRetries: 5 });
  };
}

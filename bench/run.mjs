// usage: npm run bench [-- name …]
import { mkdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { loadRuntime } from '../dist/neural/runtime.node.js';
import * as camera from './camera.mjs';
import * as community from './community.mjs';
import * as dashboard from './dashboard.mjs';
import * as decisions from './decisions.mjs';
import * as effect from './effect.mjs';
import { peerVersions, WORK } from './harness.mjs';
import * as importing from './importing.mjs';
import * as load from './load.mjs';
import * as photos from './photos.mjs';
import * as posts from './posts.mjs';
import * as risk from './risk.mjs';
import * as routes from './routes.mjs';
import * as scale from './scale.mjs';
import * as sensors from './sensors.mjs';
import * as server from './server.mjs';
import * as sizing from './sizing.mjs';
import * as startUp from './start-up.mjs';
import * as training from './training.mjs';

const benchmarks = {
  ...sensors,
  ...photos,
  ...posts,
  ...server,
  ...camera,
  ...risk,
  ...effect,
  ...importing,
  ...decisions,
  ...dashboard,
  ...community,
  ...training,
  ...sizing,
  ...load,
  ...routes,
  ...startUp,
  ...scale,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);

function refuse(reason) {
  console.error(reason);
  process.exit(1);
}

if (names.some((name) => !(name in benchmarks)))
  refuse(`The benchmarks are ${Object.keys(benchmarks).join(', ')}.`);
if (loadRuntime().name !== 'native')
  refuse('Benchmarks need the native runtime, and onnxruntime-node did not load.');

mkdirSync(WORK, { recursive: true });
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}; ${peerVersions()}`,
);
for (const name of names) await benchmarks[name]();

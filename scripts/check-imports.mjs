// Enforces which way imports point. usage: node scripts/check-imports.mjs [source folder]
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A layer may import itself and those after it. */
const LAYERS = [
  'cli',
  'web',
  'server',
  'api',
  'store',
  'simulate',
  'trial',
  'signals',
  'evaluation',
  'learners',
  'neural',
  'study',
  'core',
];
const RUNTIME_LOADER = 'neural/runtime.node.ts';
const IMPORT =
  /^(?:import|export) (?<typeOnly>type )?[^;]*?from '(?<from>[^']+)'|(?:import |import\(|require\()'(?<call>[^']+)'/gm;

function problemWith(file, specifier, typeOnly) {
  const target = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : undefined;
  const [own, other] = [file, target].map((path) => path?.split('/')[0]);
  if (!LAYERS.includes(own)) return 'it is in no layer';
  if (target && LAYERS.indexOf(other) < LAYERS.indexOf(own)) return `${own} may not import ${other}`;
  if (typeOnly) return undefined;
  if (own === 'web' && other === 'server') return 'web may import only types from server';
  const needsNode = specifier.startsWith('node:') || specifier.endsWith('.node.ts');
  if (needsNode && (own === 'web' || !file.endsWith('.node.ts')))
    return 'only a *.node.ts file outside web may need Node';
  if (specifier.startsWith('onnxruntime-node') && file !== RUNTIME_LOADER)
    return `only ${RUNTIME_LOADER} may load it`;
  return undefined;
}

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true }).filter((name) => /(?<!\.test)\.tsx?$/.test(name));
for (const file of files.map((name) => name.replaceAll('\\', '/'))) {
  for (const { groups } of readFileSync(`${root}/${file}`, 'utf8').matchAll(IMPORT)) {
    const specifier = groups.from ?? groups.call;
    const problem = problemWith(file, specifier, groups.typeOnly);
    if (!problem) continue;
    console.error(`${root}/${file} imports ${specifier}: ${problem}.`);
    process.exitCode = 1;
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../dist/core/random.js';
import { CLASSIC_LEARNERS, classify } from '../dist/learners/sparse/classifier.js';
import { RowsBuilder } from '../dist/learners/sparse/rows.js';

const [name, folder] = process.argv.slice(2);

function read(file) {
  const lines = readFileSync(join(folder, file), 'utf8').trim().split('\n');
  const start = lines.indexOf('@data');
  const builder = new RowsBuilder();
  const labels = Int32Array.from(lines.slice(start + 1), (line) => {
    const cells = line
      .slice(1, -1)
      .split(',')
      .map((cell) => cell.split(' ').map(Number));
    for (const cell of cells.slice(0, -1)) builder.add(...cell);
    builder.endRow();
    return cells.at(-1)[1];
  });
  return { rows: builder.finish(start - 2), labels };
}

const folds = Array.from({ length: 10 }, (_, fold) => [read(`train${fold}.arff`), read(`test${fold}.arff`)]);
const started = performance.now();
const right = folds.flatMap(([train, test]) => {
  const fitted = CLASSIC_LEARNERS[name](train.rows, train.labels, { random: new Random(1) });
  return Array.from(classify(fitted, test.rows), (score, row) => Number(score > 0) === test.labels[row]);
});
console.log(
  `${(performance.now() - started) / 1000} accuracy ${(right.filter(Boolean).length / right.length).toFixed(3)}`,
);

import { photoFeatures } from '../dist/api/index.node.js';
import { mean } from '../dist/core/numbers.js';

const [backbone, study] = process.argv.slice(2);
const rows = await photoFeatures(study, { backbone });
console.log(
  `${rows.length} photos, mean feature ${mean(rows.map(({ features }) => mean(features))).toFixed(3)}`,
);

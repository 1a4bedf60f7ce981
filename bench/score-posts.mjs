import { predict, toCsv } from '../dist/api/index.node.js';

const prediction = await predict(...process.argv.slice(2));
let characters = 0;
for (const piece of toCsv(prediction)) characters += piece.length;
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
console.log(
  `${prediction.rows.length} posts, ${megabytes(characters)} of CSV, peak ${megabytes(process.resourceUsage().maxRSS * 1024)}`,
);

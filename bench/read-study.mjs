import { check } from '../dist/api/index.node.js';

const { windows, tables } = await check(process.argv[2]);
const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(`${windows} windows from ${tables.sensors.rows} rows, peak ${megabytes} MB`);

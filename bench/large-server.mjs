// Serves a large study on a clock that starts where its data ends. usage: large-server.mjs <data> <offset>
import { serve } from '../dist/server/index.node.js';

const [data, offset] = process.argv.slice(2);
const now = () => Date.now() + Number(offset);
const { url, close } = await serve({ data, port: 0, rateLimit: 1e6, now, onLog() {} });
process.on('SIGTERM', close);
console.log(url);

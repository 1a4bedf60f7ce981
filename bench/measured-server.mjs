// A server in a process of its own, on a clock that its parent sets.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const SELF = fileURLToPath(import.meta.url);

const timeOn = ({ instant, since, isStill }) => instant + (isStill ? 0 : Date.now() - since);

if (process.argv[1] === SELF) {
  const { serve } = await import('../dist/server/index.node.js');
  let [server, clock] = [];
  const delay = monitorEventLoopDelay({ resolution: 2 });
  const orders = {
    async start(options) {
      server = await serve({ ...options, port: 0, metricsPort: 0, now: () => timeOn(clock) });
      return { url: server.url, metricsUrl: server.metricsUrl };
    },
    setClock(given) {
      clock = given;
    },
    tick: () => server.tick(),
    async stall() {
      // A stall is recorded only by the timer that follows it, and none by the first after a reset.
      await setTimeout(4);
      const longest = delay.max / 1e6;
      delay.reset();
      delay.enable();
      await setTimeout(4);
      return longest;
    },
    close: () => server.close(),
  };
  process.on('message', async ([name, value]) => process.send({ answer: await orders[name](value) }));
  process.on('disconnect', () => process.exit());
}

export async function measuredServer(options, start, pace) {
  const child = fork(SELF, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const ended = once(child, 'exit');
  const order = async (...message) => {
    child.send(message);
    const [reply] = await Promise.race([once(child, 'message'), ended]);
    if (child.exitCode !== null) throw new Error(`The server ended during ${message[0]}.`);
    return reply.answer;
  };
  let clock;
  const setClock = (instant, { isStill = false } = {}) => {
    clock = { instant, since: Date.now(), isStill };
    return order('setClock', clock);
  };
  await setClock(start, pace);
  const { url, metricsUrl } = await order('start', options);
  return {
    url,
    setClock,
    now: () => timeOn(clock),
    tick: () => order('tick'),
    /** The longest that the server answered nobody since this was last called, in milliseconds. */
    stall: () => order('stall'),
    /** Gives the sum of the series whose names, with their labels, begin as given. */
    async metrics() {
      const lines = (await (await fetch(metricsUrl)).text()).split('\n');
      return (name) =>
        lines
          .filter((line) => line.startsWith(name))
          .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
    },
    async close() {
      await order('close');
      child.disconnect();
      await ended;
    },
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { answersTo, BASELINE } from './answers.mjs';
import { faultsOn, launchOptions, NO_FAULTS, ONLY_COLOURS, sharedBrowser } from './browser.ts';
import { folderWith, parseCsv, read } from './files.ts';
import { startStudy } from './server.ts';

/** 06:00 in London. The phone keeps the real time, so every test also has a phone whose clock is wrong. */
export const START = Date.UTC(2025, 4, 1, 5);

export const eventually = (look) => expect.poll(look, { timeout: 30_000 });

export async function studyFor(options) {
  const study = await startStudy(options);
  study.clock.set(START);
  onTestFinished(study.close);
  return { ...study, rows: async (file) => parseCsv(read(await study.exported(), file)) };
}

/**
 * The phone's connection to the test's server. It sees the service worker's requests too.
 * `meddle(request, reply)` may change a reply, or give nothing to lose it; `refuse(request)` answers in the server's place.
 */
async function networkTo(url) {
  const network = { online: true, requests: [], meddle: (_, reply) => reply, refuse: () => undefined };
  async function forward({ method, path, body }, { authorization }) {
    const response = await fetch(url + path, {
      method,
      headers: { ...(authorization && { authorization }) },
      body: body || undefined,
    });
    const headers = [...response.headers].filter(
      ([name]) => !/^(content-(length|encoding)|transfer-encoding)$/.test(name),
    );
    return { status: response.status, headers, body: Buffer.from(await response.arrayBuffer()) };
  }
  const server = createServer(async (incoming, outgoing) => {
    try {
      const request = { method: incoming.method, path: incoming.url, body: String(await buffer(incoming)) };
      if (!network.online) return outgoing.destroy();
      network.requests.push(request);
      const reply =
        network.refuse(request) ?? network.meddle(request, await forward(request, incoming.headers));
      return reply
        ? outgoing.writeHead(reply.status, reply.headers?.flat()).end(reply.body)
        : outgoing.destroy();
    } catch {
      return outgoing.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(network, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A tab, with what a person can do in it. */
function tabOf(page) {
  const cdp = page.context().newCDPSession(page);
  const tab = {
    page,
    send: async (...command) => (await cdp).send(...command),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    text: () => page.locator('main').innerText(),
    async tap(...names) {
      for (const name of names) {
        const named = { name, exact: true };
        await page.getByRole('button', named).or(page.getByRole('link', named)).click();
      }
    },
    /** Answers the question that has these words: by a tap, or with a number. */
    async answer(question, answer) {
      await page.getByRole('heading', { name: question }).waitFor();
      if (typeof answer === 'number') await page.getByRole('spinbutton').fill(String(answer));
      await tab.tap(typeof answer === 'number' ? 'Next' : answer);
    },
    async setting(name) {
      await tab.tap('Settings');
      await page.getByRole('link', { name: new RegExp(`^${name}`) }).click();
    },
    /** Headless tabs are always visible. */
    setVisible: (visible) =>
      page.evaluate(
        (value) => {
          Object.defineProperty(document, 'visibilityState', { value, configurable: true });
          document.dispatchEvent(new Event('visibilitychange'));
        },
        visible ? 'visible' : 'hidden',
      ),
    /** Chromium's own virtual sensors, in m/s² and rad/s. */
    async fakeMotion(readings) {
      for (const [type, [x, y, z]] of Object.entries({ 'linear-acceleration': [0, 0, 0], ...readings })) {
        await tab.send('Emulation.setSensorOverrideEnabled', { enabled: true, type });
        await tab.send('Emulation.setSensorOverrideReadings', { type, reading: { xyz: { x, y, z } } });
      }
    },
    /** Waits for `text`, then checks the screen, light and dark. UNLIT_SCREENSHOTS names a folder for pictures. */
    async inspect(text) {
      await tab.see(text);
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        const faults = await faultsOn(page, colorScheme === 'dark' ? ONLY_COLOURS : {});
        expect(faults, `${text}, ${colorScheme}`).toEqual(NO_FAULTS);
        const [folder, name] = [process.env.UNLIT_SCREENSHOTS, String(text).replace(/\W+/g, '-')];
        if (folder) await page.screenshot({ path: join(folder, `${name}.${colorScheme}.png`) });
      }
      expect(await page.getByRole('button', { name: /^(Close h|H)elp$/ }).count()).toBeGreaterThan(0);
    },
  };
  return tab;
}

/** Chromium as a phone with a camera. The test fails on any error, CSP violation or request to another origin. */
export async function phoneFor(study, { script, onDisk, whole, ...options } = {}) {
  const [network, profile, faults] = [await networkTo(study.url), folderWith(), []];
  const phone = {
    network,
    async open(hash = '', prepare = () => {}) {
      phone.context ??= await launch();
      const tab = tabOf(await phone.context.newPage());
      // Buttons rest for a moment on arriving, which a test need not sit through.
      await tab.send('Animation.setPlaybackRate', { playbackRate: 50 });
      await prepare(tab);
      await tab.page.goto(`${network.url}/app/${hash}`);
      return tab;
    },
    /** With `onDisk`, this ends the browser's process and keeps its profile. */
    async switchOff() {
      await phone.context?.close();
      phone.context = undefined;
    },
    /** Opens the app as someone who has joined by the API. */
    async signIn(person, prepare) {
      if (!(await person.refresh()).baseline)
        await person.send(answersTo('baseline', { ...BASELINE, cigarettes_per_day: 20, pack_price: 15 }));
      const tab = await phone.open(`#recover=${person.recoveryCode}`, prepare);
      await tab.tap('Sign in', 'Start');
      await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
      return tab;
    },
  };
  async function launch() {
    const device = {
      viewport: { width: 375, height: 720 },
      isMobile: true,
      hasTouch: true,
      locale: 'en-GB',
      timezoneId: 'Europe/London',
      ...options,
    };
    const context = await (onDisk
      ? chromium.launchPersistentContext(profile, { ...launchOptions({ whole }), ...device })
      : (await sharedBrowser({ whole })).newContext(device));
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== network.url) faults.push(request.url());
    });

    context.on('weberror', (failure) => faults.push(String(failure.error())));
    context.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    );
    if (script) await context.addInitScript(script);
    return context;
  }
  onTestFinished(async () => {
    await phone.switchOff();
    expect(faults).toEqual([]);
  });
  return phone;
}

/** Moves the server's clock to a minute after the person's next prompt comes due. */
export async function reachPrompt(study, person) {
  const prompt = (await person.refresh()).prompts.find(({ due }) => due > study.clock.now());
  study.clock.set(prompt.due + 60_000);
  return prompt;
}

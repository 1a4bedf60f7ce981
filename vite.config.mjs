// Builds the participant's app, served at /app/, or with `--mode dashboard` the dashboard, served at /dashboard/.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import sharp from 'sharp';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

// Otherwise a build started by a test runner would ship React's development version.
process.env.NODE_ENV = 'production';

const inProject = (path) => fileURLToPath(new URL(path, import.meta.url));
const ICON = inProject('src/web/participant/public/icon.svg');

const ICON_SIZES = [180, 192, 512];
const manifest = {
  id: '/app/',
  name: 'Unlit',
  scope: '/app/',
  display: 'standalone',
  background_color: '#f7f5f0',
  theme_color: '#f7f5f0',
  icons: ICON_SIZES.map((size) => ({
    src: `icon-${size}.png`,
    sizes: `${size}x${size}`,
    type: 'image/png',
    purpose: 'any maskable',
  })),
};

const installFiles = {
  name: 'install-files',
  async generateBundle() {
    const emit = (fileName, source) => this.emitFile({ type: 'asset', fileName, source });
    for (const size of ICON_SIZES) emit(`icon-${size}.png`, await sharp(ICON).resize(size).png().toBuffer());
    emit('manifest.webmanifest', JSON.stringify({ ...manifest, start_url: '/app/' }));
    // Without a start_url an installed app opens at the address it was installed from, which can carry a code.
    emit('manifest-here.webmanifest', JSON.stringify(manifest));
  },
};

const gzipTwins = (outDir) => ({
  name: 'gzip-twins',
  closeBundle: {
    // After the service worker is written.
    order: 'post',
    sequential: true,
    async handler() {
      const names = await readdir(outDir, { recursive: true });
      const files = names.filter((name) => /\.(html|css|m?js|wasm|svg)$/.test(name));
      await Promise.all(
        files.map(async (name) =>
          writeFile(join(outDir, `${name}.gz`), await promisify(gzip)(await readFile(join(outDir, name)))),
        ),
      );
    },
  },
});

function webApp(folder, base, plugins, bundling) {
  const outDir = inProject(`dist/web/${folder}`);
  return {
    root: inProject(`src/web/${folder}`),
    base,
    logLevel: 'error',
    worker: { format: 'es' },
    // The content security policy allows nothing inline.
    build: {
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      rolldownOptions: bundling,
    },
    plugins: [...plugins, gzipTwins(outDir)],
  };
}

const participantApp = () =>
  webApp('participant', '/app/', [
    installFiles,
    VitePWA({
      strategies: 'injectManifest',
      srcDir: '.',
      filename: 'service-worker.ts',
      injectRegister: false,
      manifest: false,
      integration: {
        configureCustomSWViteBuild: (config) => void Object.assign(config, { logLevel: 'error' }),
      },
      // The models' Wasm is large, so it is fetched only by those who need it.
      injectManifest: { rollupFormat: 'iife', globPatterns: ['**/*.{html,css,js,mjs,svg,png,webmanifest}'] },
    }),
  ]);

const dashboard = () =>
  webApp('dashboard', '/dashboard/', [], {
    input: ['index.html', 'service-worker.ts'].map((name) => inProject(`src/web/dashboard/${name}`)),
    // A service worker keeps its address from one release to the next.
    output: {
      entryFileNames: ({ name }) => (name === 'service-worker' ? '[name].js' : 'assets/[name]-[hash].js'),
    },
  });

export default defineConfig(({ mode }) => (mode === 'dashboard' ? dashboard() : participantApp()));

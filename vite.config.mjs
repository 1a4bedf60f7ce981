// `vite build --mode participant` builds the app served at /app/, `dashboard` the one at /dashboard/, and `node`
// the command, the library and their workers.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { defineConfig } from 'vite';

// Otherwise a build started by a test runner would ship React's development version.
process.env.NODE_ENV = 'production';

const inProject = (path) => fileURLToPath(new URL(path, import.meta.url));
const ICON = inProject('src/web/participant/public/icon.svg');

/** Those of the packages that a bundle holds. */
const LICENCES = 'licences.md';

const LEGAL_ONLY = { legal: true, annotation: false, jsdoc: false };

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
    const { default: sharp } = await import('sharp');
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
    worker: { format: 'es', rolldownOptions: { output: { comments: LEGAL_ONLY } } },
    // The content security policy allows nothing inline.
    build: {
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      license: { fileName: LICENCES },
      reportCompressedSize: false,
      rolldownOptions: bundling,
    },
    plugins: [...plugins, gzipTwins(outDir)],
  };
}

const participant = async () =>
  webApp('participant', '/app/', [
    installFiles,
    (await import('vite-plugin-pwa')).VitePWA({
      strategies: 'injectManifest',
      srcDir: '.',
      filename: 'service-worker.ts',
      injectRegister: false,
      manifest: false,
      integration: {
        configureCustomSWViteBuild: (config) => {
          config.logLevel = 'error';
          config.build.license = { fileName: `service-worker-${LICENCES}` };
        },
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

/** These 15 MB are all that Node needs of onnxruntime-web's 145. It looks for them beside its own code. */
const wasmRuntime = {
  name: 'wasm-runtime',
  async generateBundle() {
    for (const name of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm']) {
      const source = await readFile(inProject(`node_modules/onnxruntime-web/dist/${name}`));
      this.emitFile({ type: 'asset', fileName: `chunks/${name}`, source });
    }
  },
};

/** Bundled, and installed too, because the library's types name them. */
const FOR_TYPES = ['kysely', 'zod'];

/**
 * Replaces each file of tsc's that package.json names with one that loads a few chunks: Node spends longer on
 * finding and reading hundreds of small modules than on most commands. Of the packages, `dependencies` stay
 * outside and the rest are bundled.
 */
async function node() {
  const { bin, exports, imports, dependencies } = JSON.parse(
    await readFile(inProject('package.json'), 'utf8'),
  );
  const names = Object.values({ ...bin, ...exports, ...imports }).map(
    (file) => /dist\/(.+)\.js$/.exec(file)[1],
  );
  return {
    logLevel: 'warn',
    ssr: {
      noExternal: true,
      external: Object.keys(dependencies).filter((name) => !FOR_TYPES.includes(name)),
    },
    plugins: [wasmRuntime],
    build: {
      ssr: true,
      target: 'node20.19',
      emptyOutDir: false,
      license: { fileName: `chunks/${LICENCES}` },
      rolldownOptions: {
        input: Object.fromEntries(names.map((name) => [name, inProject(`src/${name}.ts`)])),
        // Else a chunk could import the command's own file, which is waiting for that chunk.
        preserveEntrySignatures: 'strict',
        // Not minified, for the sake of stack traces and profiles. V8 folds a `const` into hot loops, but not a `var`.
        output: { chunkFileNames: 'chunks/[name]-[hash].js', comments: LEGAL_ONLY, topLevelVar: false },
      },
    },
  };
}

export default defineConfig(({ mode }) => ({ participant, dashboard, node })[mode]());

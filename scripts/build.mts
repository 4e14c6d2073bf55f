// Builds dist/ (runtime code and editor forms) and resources/ (the views).
import vue from '@vitejs/plugin-vue';
import { build } from 'esbuild';
import { hash } from 'node:crypto';
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { build as buildWithVite } from 'vite';
import { withRows } from './form-rows.mts';

const isBrowserCode = (file: string): boolean =>
  file.startsWith(join('lib', 'ui', sep)) || file.split(sep).some((part) => part === 'editor' || part === 'editor.ts');

/** The text index is rebuilt when the code that words and masks its texts has changed. */
function sourceDigest(): string {
  const files = globSync('lib/{document,locales,masking,model,store}/**/*.{ts,json}').sort();
  return hash('sha256', files.map((file) => readFileSync(file, 'utf8')).join('')).slice(0, 16);
}

const FOR_NODE = {
  outdir: 'dist',
  outbase: '.',
  format: 'cjs',
  platform: 'node',
  target: 'node22',
  define: { SOURCE_DIGEST: JSON.stringify(sourceDigest()) },
} as const;
const WORKER = join('lib', 'writer', 'worker.ts');

/** Each database thread loads its code anew, and one file with Kysely in it loads in half the time of 500. */
async function buildWorker(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8')) as { dependencies: object };
  await build({
    ...FOR_NODE,
    entryPoints: [WORKER],
    bundle: true,
    external: Object.keys(dependencies).filter((name) => name !== 'kysely'),
    footer: { js: `/* Kysely:\n${readFileSync('node_modules/kysely/LICENSE', 'utf8')}*/` },
  });
}

/**
 * esbuild exports each name through two getters, which every call between files would pass, and which V8 does not
 * optimise away. No export changes, and no file imports in a circle, so plain properties do the same.
 */
const PLAIN_EXPORTS = 'if (module.exports.__esModule) module.exports = { __esModule: true, ...module.exports };';

async function buildRuntime(): Promise<void> {
  const sources = globSync('{lib,nodes}/**/*.ts').filter((file) => !isBrowserCode(file) && !file.endsWith('.d.ts'));
  await build({ ...FOR_NODE, entryPoints: sources.filter((file) => file !== WORKER), footer: { js: PLAIN_EXPORTS } });
  for (const folder of globSync(['lib/locales/{en-US,de}', 'nodes/*/{locales,icons}'])) {
    cpSync(folder, join('dist', folder), { recursive: true });
  }
}

/** Node-RED wants one HTML file for each node, so the form's script and styles are bundled into it. */
async function buildForm(form: string): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [join(dirname(form), 'editor.ts')],
    outdir: 'dist',
    bundle: true,
    write: false,
    minifyWhitespace: true,
    target: 'es2022',
  });
  const bundled = outputFiles.map(({ path, text }) =>
    path.endsWith('.css') ? `<style>${text}</style>` : `<script type="text/javascript">${text}</script>`,
  );
  mkdirSync(join('dist', dirname(form)), { recursive: true });
  writeFileSync(join('dist', form), [withRows(readFileSync(form, 'utf8')), ...bundled].join('\n'));
}

/** One small script for each host, the views that they share, and the screens that load on demand. */
async function buildViews(): Promise<void> {
  await buildWithVite({
    configFile: false,
    logLevel: 'warn',
    publicDir: 'lib/ui/public',
    plugins: [vue({ features: { optionsAPI: false } })],
    build: {
      outDir: 'resources',
      target: 'es2022',
      modulePreload: false,
      reportCompressedSize: false,
      license: { fileName: 'licenses.md' },
      rolldownOptions: {
        input: ['console', 'sidebar', 'widget', 'consent'].map((host) => `lib/ui/hosts/${host}.ts`),
        checks: { bundlerTimings: false },
        preserveEntrySignatures: 'allow-extension',
        output: {
          entryFileNames: '[name].js',
          // A page from before an upgrade must not get a screen from after it.
          chunkFileNames: ({ name }) => (name === 'views' ? '[name].js' : '[name]-[hash].js'),
          codeSplitting: { groups: [{ name: 'views', minShareCount: 2, tags: ['$initial'] }] },
        },
      },
    },
  });
}

rmSync('dist', { recursive: true, force: true });
const forms = globSync('nodes/*/*.html').filter((form) => existsSync(join(dirname(form), 'editor.ts')));
await Promise.all([buildRuntime(), buildWorker(), buildViews(), ...forms.map(buildForm)]);

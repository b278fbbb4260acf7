// The two rules that hold the architecture: who may import whom, and who may make a `Safe`.
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

const APP_IMPORTS = ['core', 'engine', 'perception', 'providers'];
// The first folder that matches decides. The engine may import every package.
const MAY_IMPORT = Object.entries({
  'apps/desktop/src/renderer/': ['core'],
  'apps/': APP_IMPORTS,
  'packages/core/': [],
  'packages/tools/': ['core', 'browser', 'privacy', 'policy', 'vault'],
  'packages/runs/': ['core', 'privacy', 'tools'],
  'packages/agent/': ['core', 'runs', 'tools', 'providers'],
  'packages/workflows/': ['core', 'runs', 'tools'],
  'packages/mcp/': ['core', 'runs', 'tools'],
  'packages/engine/': undefined,
  'packages/': ['core'],
});

const fromRoot = (file) => path.relative(root, file).replaceAll(path.sep, '/');
const workspaceOf = (file) => /^(?:apps|packages)\/[^/]+/.exec(file)?.[0];

function importProblem(file, source) {
  if (source.startsWith('.')) {
    const target = workspaceOf(path.posix.join(path.posix.dirname(file), source));
    return target && target !== workspaceOf(file) ? `Import ${target} by its name.` : undefined;
  }
  if (source === 'electron' && !file.startsWith('apps/desktop/')) {
    return 'Only the desktop app imports Electron.';
  }
  if (source.startsWith('node:') && /^packages\/(core|policy)\/|\/renderer\//.test(file)) {
    return 'This folder does no I/O.';
  }
  const name = /^@chaperone\/([^/]+)/.exec(source)?.[1];
  const allowed = MAY_IMPORT.find(([folder]) => file.startsWith(folder))?.[1];
  if (!name || !allowed || allowed.includes(name)) return undefined;
  return `This folder may import only: ${allowed.join(', ') || 'nothing'}.`;
}

const layers = {
  create(context) {
    const file = fromRoot(context.filename);
    if (!workspaceOf(file)) return {};
    const check = (node) => {
      const source = node.source?.value;
      const message = typeof source === 'string' && importProblem(file, source);
      if (message) context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

const safeFromPrivacy = {
  create(context) {
    const file = fromRoot(context.filename);
    if (file.startsWith('packages/privacy/') || file === 'packages/core/src/brands.ts') return {};
    const report = (node) => context.report({ node, message: 'Only privacy makes a Safe.' });
    return {
      Identifier(node) {
        if (node.name === 'markSafe') report(node);
      },
      TSAsExpression(node) {
        if (/\bSafe\b/.test(context.sourceCode.getText(node.typeAnnotation))) report(node);
      },
    };
  },
};

export default {
  meta: { name: 'chaperone' },
  rules: { layers, 'safe-from-privacy': safeFromPrivacy },
};

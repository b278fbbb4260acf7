// The two rules that hold the architecture: who may import whom, and who may make a `Safe`.
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

const APP_IMPORTS = ['core', 'engine', 'perception', 'providers', 'side-panel'];
// The first folder that matches decides. The engine may import every package.
const MAY_IMPORT = Object.entries({
  'apps/desktop/src/renderer/': ['core', 'ui'],
  'apps/desktop/': [...APP_IMPORTS, 'ui'],
  'apps/extension/': ['core', 'ui'],
  'apps/': APP_IMPORTS,
  'packages/core/': [],
  'packages/lexicon/': [],
  'packages/perception/': ['core', 'lexicon'],
  'packages/privacy/': ['core', 'lexicon'],
  'packages/approvals/': ['core', 'policy', 'privacy'],
  'packages/tools/': ['core', 'browser', 'privacy', 'policy', 'approvals', 'vault'],
  'packages/runs/': ['core', 'privacy', 'approvals', 'tools'],
  'packages/agent/': ['core', 'policy', 'runs', 'tools', 'providers'],
  'packages/workflows/': ['core', 'approvals', 'runs', 'tools'],
  'packages/undo/': ['core', 'approvals', 'runs', 'tools'],
  'packages/mcp/': ['core', 'runs', 'tools'],
  'packages/side-panel/': ['core', 'browser', 'privacy', 'runs'],
  'packages/engine/': undefined,
  'packages/': ['core'],
});

// The files that may call `vouchFor`, and why what they pass to it holds nothing from a page.
const MAY_VOUCH = {
  'packages/agent/src/prompter.ts':
    "A model's reply, its provider's notices, and the list of tools",
  'packages/agent/src/agent-tool.ts':
    "A model's arguments, once parsed, and what is wrong with them",
  'packages/agent/src/task-words.ts': "A model's arguments",
  'packages/agent/src/extraction.ts': 'Columns that a model chose, or that were masked',
  'packages/agent/src/purpose.ts': 'Columns and a schema, masked string by string',
  'packages/agent/src/saved-task.ts': 'Masked text, read back from the journal',
  'packages/approvals/src/card':
    'Hosts, amounts, fixed text, and parts that were masked one by one',
  'packages/approvals/src/past-actions.ts': 'Masked summaries, read back from the journal',
  'packages/mcp/src/connector-tools.ts': "A model's arguments, and the connector's own names",
  'packages/mcp/src/server.ts': 'The bytes of a masked screenshot',
  'packages/providers/src/probe-model.ts': 'Fixed text',
  'packages/runs/src/history/history.ts': 'What passed the gate, read back from the ledger',
  'packages/runs/src/run-state.ts': 'Masked text, read back from the journal',
  'packages/runs/src/run.ts': "A title that is the product's, or an MCP client's name for itself",
  'packages/runs/src/sinks.type-check.ts': 'It shows what cannot be vouched for',
  'packages/tools/src/batch/index.ts': "What a model's code wrote, having seen only masked text",
  'packages/tools/src/choosing.ts': "A model's own words",
  'packages/tools/src/dispatcher.ts': "A tool's name, and arguments that were masked one by one",
  'packages/tools/src/pressing.ts': "A key's name",
  'packages/tools/src/session.ts': "An element's role and states",
  'packages/tools/src/vault/filling.ts': 'A placeholder, or what the vault does not hold secret',
  'packages/workflows/src/jobs/approvals.ts': 'Hosts',
  'packages/workflows/src/jobs/job.ts':
    "The rows' messages, which were masked before they were stored",
  'packages/engine/src/dashboard/demo.ts': "The tour's narration",
};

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
  if (source.startsWith('node:') && /^packages\/(core|policy|ui)\/|\/renderer\//.test(file)) {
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
        if (
          node.name === 'vouchFor' &&
          !Object.keys(MAY_VOUCH).some((own) => file.startsWith(own))
        ) {
          context.report({ node, message: 'Mask this, or give the reason in MAY_VOUCH.' });
        }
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

import type { MockProvider } from '../rig/mock-provider.ts';

export interface RealAgent {
  /** As Providers lists it. */
  name: string;
  env: Record<string, string>;
  /** By their path in the home folder. */
  files?: Record<string, string>;
  /** The tools of its own that it has no switch for. None of them reads a file or runs a program. */
  keeps?: string[];
}

/** Each agent, with the mock as its only endpoint, and with its telemetry and updates off. */
export const realAgents = ({ url, origin }: Pick<MockProvider, 'url' | 'origin'>): RealAgent[] => [
  {
    name: 'Gemini CLI',
    env: { GEMINI_API_KEY: 'mock', GOOGLE_GEMINI_BASE_URL: origin },
    files: {
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-flash' },
      }),
    },
  },
  {
    name: 'Copilot CLI',
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_MODEL: 'mock-model',
    },
  },
  {
    name: 'OpenCode',
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_PURE: '1',
      npm_config_offline: 'true',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: 'disabled',
        enabled_providers: ['mock'],
        model: 'mock/mock-model',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: url },
            models: { 'mock-model': {} },
          },
        },
      }),
    },
  },
  {
    name: 'Claude Code',
    env: {
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'mock',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  },
  {
    name: 'Codex',
    env: { MODEL_PROVIDER: 'mock' },
    keeps: [
      'list_mcp_resources',
      'list_mcp_resource_templates',
      'read_mcp_resource',
      'request_user_input',
    ],
    files: {
      '.codex/config.toml': `
        model = "mock-model"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features.plugins = false
        model_providers.mock = { name = "Mock", base_url = "${url}", wire_api = "responses" }
      `,
    },
  },
];

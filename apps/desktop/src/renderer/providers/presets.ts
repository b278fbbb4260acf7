import type { ProviderKind } from '@chaperone/core';

export interface Preset {
  name: string;
  kind: ProviderKind;
  baseUrl?: string;
  key: 'needed' | 'optional' | 'none';
}

/** Servers that are known by name. Any other OpenAI-compatible one is `other`. */
export const PRESETS = {
  anthropic: { name: 'Anthropic', kind: 'anthropic', key: 'needed' },
  openai: { name: 'OpenAI', kind: 'openai', key: 'needed' },
  google: { name: 'Google Gemini', kind: 'google', key: 'needed' },
  openrouter: { name: 'OpenRouter', kind: 'openrouter', key: 'needed' },
  azure: { name: 'Azure OpenAI', kind: 'azure', baseUrl: '', key: 'needed' },
  bedrock: {
    name: 'Amazon Bedrock',
    kind: 'bedrock',
    baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com',
    key: 'needed',
  },
  groq: { name: 'Groq', kind: 'openai', baseUrl: 'https://api.groq.com/openai/v1', key: 'needed' },
  mistral: { name: 'Mistral', kind: 'openai', baseUrl: 'https://api.mistral.ai/v1', key: 'needed' },
  deepseek: {
    name: 'DeepSeek',
    kind: 'openai',
    baseUrl: 'https://api.deepseek.com',
    key: 'needed',
  },
  ollama: { name: 'Ollama', kind: 'ollama', baseUrl: 'http://127.0.0.1:11434', key: 'none' },
  lmstudio: {
    name: 'LM Studio',
    kind: 'openai',
    baseUrl: 'http://127.0.0.1:1234/v1',
    key: 'optional',
  },
  vllm: { name: 'vLLM', kind: 'openai', baseUrl: 'http://127.0.0.1:8000/v1', key: 'optional' },
  other: { name: 'Another OpenAI-compatible server', kind: 'openai', baseUrl: '', key: 'optional' },
} satisfies Record<string, Preset>;

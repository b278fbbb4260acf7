import { ChaperoneError, type ProviderKind, type ProviderSettings } from '@chaperone/core';

const DEFAULT_URLS: Record<Exclude<ProviderKind, 'azure'>, string> = {
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  openrouter: 'https://openrouter.ai/api/v1',
  bedrock: 'https://bedrock-runtime.us-east-1.amazonaws.com',
  ollama: 'http://127.0.0.1:11434',
  local: '',
  agent: '',
};

const VERSIONED = /\/v\d\w*$/;

export function hasVersion(baseUrl: string): boolean {
  return VERSIONED.test(baseUrl);
}

/** The address that request paths are added to, from any of the ways that people write it. */
export function baseUrlOf({ kind, baseUrl }: Pick<ProviderSettings, 'kind' | 'baseUrl'>): string {
  const written = baseUrl?.trim();
  if (!written && kind !== 'azure') return DEFAULT_URLS[kind];
  if (!written) {
    throw new ChaperoneError(
      'bad-input',
      "Azure OpenAI needs your resource's address as its base URL, such as https://NAME.openai.azure.com.",
    );
  }
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ChaperoneError(
      'bad-input',
      "The provider's base URL must be an http:// or https:// address with no password in it, " +
        'such as http://127.0.0.1:8080/v1.',
    );
  }
  // Azure's portal shows the address of one deployment, of which only the resource is needed.
  if (kind === 'azure')
    return `${url.origin}${url.pathname.replace(/(\/openai(\/.*)?|\/v1)?\/*$/, '')}/openai/v1`;
  const base =
    url.origin +
    url.pathname.replace(/(\/chat\/completions|\/responses|\/messages|\/api\/chat)?\/*$/, '');
  if (kind === 'ollama') return base.replace(/\/(api|v1)$/, '');
  if (hasVersion(base)) return base;
  // These makers' own clients take the address without its version.
  if (kind === 'anthropic') return `${base}/v1`;
  return kind === 'google' ? `${base}/v1beta` : base;
}

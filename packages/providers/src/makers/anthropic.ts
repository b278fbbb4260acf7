import { THINKING_TOKENS, thinksOnABudget } from '../thinking.ts';
import { effortOf, type Endpoint, type Maker } from './maker.ts';

export async function anthropic(endpoint: Endpoint): Promise<Maker> {
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  const { baseUrl, key, model } = endpoint;
  return {
    open: (send) => createAnthropic({ baseURL: baseUrl, apiKey: key, fetch: send })(model),
    cacheMark: { anthropic: { cacheControl: { type: 'ephemeral' } } },
    options(quirks) {
      const effort = effortOf(endpoint, quirks);
      if (thinksOnABudget(model)) {
        const thinking = effort && { type: 'enabled', budgetTokens: THINKING_TOKENS[effort] };
        return { anthropic: { thinking } };
      }
      const thinking = effort && { type: 'adaptive', display: 'summarized' };
      return { anthropic: { thinking, effort, sendReasoning: false } };
    },
  };
}

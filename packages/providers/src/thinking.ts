import type { ProviderSettings } from '@chaperone/core';

/** What each effort may spend on thinking. */
export const THINKING_TOKENS = { low: 1024, medium: 4096, high: 12_000 };

// Claude 4.5 and earlier, under Anthropic's, Bedrock's or OpenRouter's name for it.
const BUDGET_CLAUDE = /claude-(3|[a-z]+-4([-.][0-5])?(-\d{8})?(-v\d)?(:|$))/;

export function isClaude(model: string): boolean {
  return model.includes('claude');
}

export function thinksOnABudget(model: string): boolean {
  return BUDGET_CLAUDE.test(model);
}

/**
 * Later Claude models refuse a thinking block once anything before it has changed, and each of our
 * requests drops the page map that the last block was written after.
 */
export function refusesEarlierThinking(model: string): boolean {
  return isClaude(model) && !thinksOnABudget(model);
}

/** Servers count thinking against the cap on the reply, so the cap needs this much more. */
export function thinkingAllowance({ kind, model, reasoning }: ProviderSettings): number {
  const clientAddsIt = (kind === 'anthropic' || kind === 'bedrock') && thinksOnABudget(model);
  return reasoning && !clientAddsIt ? THINKING_TOKENS[reasoning] : 0;
}

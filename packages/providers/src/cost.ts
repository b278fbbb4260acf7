import type { ProviderSettings } from '@chaperone/core';
import type { WireReply } from './model.ts';

// As shares of the input price. A tenth is what the makers' current models charge for a cache hit.
const CACHE_READ_SHARE = 0.1;
const CACHE_WRITE_SHARE = 1.25;

/** `inputTokens` includes the tokens that were read from the cache or written to it. */
export function dollarsFor(
  price: NonNullable<ProviderSettings['price']>,
  usage: WireReply['usage'] & { inputTokens: number; outputTokens: number },
): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const freshTokens = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  const perMillion =
    freshTokens * price.input +
    cacheReadTokens * (price.cachedInput ?? price.input * CACHE_READ_SHARE) +
    cacheWriteTokens * price.input * CACHE_WRITE_SHARE +
    outputTokens * price.output;
  return perMillion / 1e6;
}

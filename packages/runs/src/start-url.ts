import { ChaperoneError, withScheme } from '@chaperone/core';

/** An address as a person types it, made whole. Only the web is open to a run. */
export function startUrlOf(written: string): string {
  const trimmed = written.trim();
  const url = withScheme(trimmed);
  if (URL.canParse(url) && /^https?:/i.test(url) && !trimmed.startsWith('/')) return url;
  throw new ChaperoneError(
    'bad-input',
    'The address to open must be an http:// or https:// URL, such as https://example.com/.',
  );
}

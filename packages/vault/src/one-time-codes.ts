import { Secret, TOTP } from 'otpauth';
import { ChaperoneError } from '@chaperone/core';

const STEAM_ALPHABET = '23456789BCDFGHJKMNPQRTVWXY';
const STEAM_LENGTH = 5;
// Enough for the whole 31-bit number, which Steam writes in its own alphabet.
const ALL_DIGITS = 10;

/**
 * The settings in a set-up key, an otpauth address or Bitwarden's steam address. The library's own
 * parser refuses addresses that managers really export: with no label, or with spaces in the secret.
 */
function settingsOf(written: string): Map<string, string> {
  const [, type, query] = /^otpauth:\/\/(totp|steam)\b[^?]*\?(.*)$/i.exec(written) ?? [];
  const steamSecret = /^steam:\/\/(.*)$/i.exec(written)?.[1];
  const pairs = [...new URLSearchParams(query ?? { secret: steamSecret ?? written })];
  const settings = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value.trim()]));
  if (steamSecret || type?.toLowerCase() === 'steam') settings.set('encoder', 'steam');
  return settings;
}

function steamCode(number: number): string {
  const { length: base } = STEAM_ALPHABET;
  return Array.from(
    { length: STEAM_LENGTH },
    (_, place) => STEAM_ALPHABET[Math.floor(number / base ** place) % base],
  ).join('');
}

function generate(settings: Map<string, string>, timestamp: number): string | undefined {
  const encoder = settings.get('encoder')?.toLowerCase();
  const digits = encoder === 'steam' ? ALL_DIGITS : Number(settings.get('digits') ?? 6);
  const period = Number(settings.get('period') ?? 30);
  const secret = Secret.fromBase32((settings.get('secret') ?? '').replace(/[\s-]/g, ''));
  const areCounts = [digits, period].every((count) => Number.isInteger(count) && count > 0);
  if (!areCounts || digits > ALL_DIGITS || secret.bytes.length < 5) return undefined;
  const algorithm = settings.get('algorithm') ?? 'SHA1';
  const code = new TOTP({ secret, digits, period, algorithm }).generate({ timestamp });
  if (encoder === 'steam') return steamCode(Number(code));
  // With any other encoder the code would look right, and be wrong.
  return encoder ? undefined : code;
}

export function oneTimeCode(totp: string, timestamp = Date.now()): string {
  try {
    const code = generate(settingsOf(totp.trim()), timestamp);
    if (code) return code;
  } catch (error) {
    // The library's own message quotes the secret.
    if (!(error instanceof TypeError)) throw error;
  }
  throw new ChaperoneError(
    'bad-input',
    'The one-time code secret is not valid. Paste the setup key or the otpauth://totp address.',
  );
}

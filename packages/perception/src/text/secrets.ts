import type { Finding } from '@chaperone/core';
import type { Rule } from './patterns.ts';

/** Long and of mixed case and digits throughout, as no word, hash or identifier is. */
function looksRandom(value: string): boolean {
  const changes = value.match(/[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0;
  const mixed = /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value);
  return mixed && changes >= value.length / 6 && !/[a-z]{9}|^sha\d+-/.test(value);
}

// prettier-ignore
export const SECRETS: Rule[] = [
  { kind: 'SECRET', name: 'a private key',
    pattern: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,16000}(?:-----END [A-Z ]{1,50}-----)?/ },
  { kind: 'SECRET', name: 'a signed token', pattern: /(?<![-_])eyJ[\w-]{8,4000}(?:\.[\w-]{2,8000}){1,4}/ },
  { kind: 'SECRET', name: 'an AWS key', pattern: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}/ },
  { kind: 'SECRET', name: 'a Google key', pattern: /AIza[\w-]{30,40}|ya29\.[\w.-]{20,400}|GOCSPX-[\w-]{20,40}/ },
  { kind: 'SECRET', name: 'a code host token',
    pattern: /(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|dckr_pat_)(?=[\w-]{0,60}[A-Z\d])[\w-]{20,250}/ },
  { kind: 'SECRET', name: 'an API key',
    pattern: /(?:[sr]k_(?:live|test)_|whsec_|sk-|gsk_|xai-|shp[a-z]{2}_|do[opr]_v1_|lin_api_|sq0[a-z]{3}-|hvs\.)(?=[\w-]{0,60}[A-Z\d])[\w-]{12,250}/ },
  { kind: 'SECRET', name: 'a SendGrid key', pattern: /SG\.[\w-]{16,32}\.[\w-]{16,64}/ },
  { kind: 'SECRET', name: 'a Slack token', pattern: /(?:xox[a-z]|xapp)-[\w-]{10,200}/ },
  { kind: 'SECRET', name: 'a bot token', pattern: /\d{8,10}:AA[\w-]{30,40}/ },
  { kind: 'SECRET', name: 'a webhook address',
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<value>[\w/-]{20,200})/ },
  { kind: 'SECRET', name: 'a password hash', pattern: /\$(?:2[aby]|argon2i?d?|[156])\$[\w$./+=,]{20,200}/ },
  { kind: 'SECRET', name: 'a credential', pattern: /Basic (?<value>[A-Za-z\d+/]{12,400}={0,2})/,
    valid: (value) => /^[ -~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString('latin1')) },
  { kind: 'SECRET', name: 'a cookie',
    pattern: /(?<![-.])[\w.-]{1,60}=[^\s;]{6,2000}(?:; ?(?:[Pp]ath=[^\s;]{1,99}|[Dd]omain=[\w.-]{1,99}|[Mm]ax-[Aa]ge=\d{1,12}|[Ee]xpires=[^;\n]{1,30}GMT|SameSite=\w{1,6}|HttpOnly|Secure)){1,8}/ },
  { kind: 'SECRET', name: 'a key that was just made', valid: (value) => /\d/.test(value) && /[a-z]/i.test(value),
    pattern: /(?:[Nn]ew|[Yy]our)(?: [\w-]{1,20}){0,3} (?:token|key|secret)\b[^\n]{0,160}\n(?:[^\n]{0,160}\n)? {0,8}(?<value>[\w+/=-]{24,200})(?=$|\n)/ },
  { kind: 'SECRET', name: 'a random key', weak: true, valid: looksRandom,
    pattern: /(?<![/+.?&_-])[A-Za-z\d][\w+-]{29,200}={0,2}(?![/.]\w)/ },
  { kind: 'PASSWORD', name: 'a password in an address',
    pattern: /[a-z]{2,12}:\/\/[^\s/:@]{0,64}:(?<value>[^\s/\uFFFC]{1,128})@[\w.-]{1,99}/ },
  { kind: 'PASSWORD', name: 'a password after a login', valid: (value) => /[a-z]/i.test(value) && /[\d!#$%*]/.test(value),
    pattern: /(?:[Ll]ogin|[Cc]reds|[Cc]redentials)(?: is| are|:) \S{2,64} \/ (?<value>\S{5,63}[^\s.,])/ },
  { kind: 'OTP', name: 'a one-time code',
    pattern: /(?<value>(?:G-)?\d{4,8}) is your(?: [\w-]{1,20}){0,4} (?:code|OTP|passcode|PIN)/ },
];

const PARAMETER = /[?&#;]([\w.-]{1,40})=(?=([^&#\s"'<>]{1,4000}))/g;
const PASSWORD_PARAMETER = /^(?:.*passw(?:or)?d|pass|pwd|pw)$/i;
const SECRET_PARAMETER =
  /(?:token|secret|signature|credential|api[_-]?key|session(?:[_-]?id)?|sessid|assertion|samlresponse)$|^(?:otp|auth|jwt)$/i;
/** These also carry country codes, sort keys and the like. */
const MAYBE_SECRET_PARAMETER = /^(?:key|code|sig|sid|ticket|state|nonce|hash|reset|invite)$/i;
const SECRET_PATH =
  /\/(?:reset|verify|confirm|activate|invite|magic|unsubscribe|token)[\w-]{0,20}\/([\w=.~-]{16,400})/gi;

/** Reads the text as written: decoding it first would lose where each value ends. */
export function findUrlSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  const add = (kind: 'SECRET' | 'PASSWORD', start: number, value: string): void => {
    if (/^\[[A-Z]+_\d{1,4}\]/.test(value)) return;
    const evidence = { detector: 'url', confidence: 0.9, reason: 'A secret in a web address' };
    findings.push({ kind, start, end: start + value.length, ...evidence });
  };
  for (const { 0: lead, 1: name = '', 2: value = '', index } of text.matchAll(PARAMETER)) {
    const opaque = value.length >= 12 && /\d/.test(value);
    if (PASSWORD_PARAMETER.test(name)) add('PASSWORD', index + lead.length, value);
    else if (
      SECRET_PARAMETER.test(name) ? value.length >= 4 : opaque && MAYBE_SECRET_PARAMETER.test(name)
    ) {
      add('SECRET', index + lead.length, value);
    }
  }
  for (const { 0: path, 1: value = '', index } of text.matchAll(SECRET_PATH)) {
    if (/\d/.test(value)) add('SECRET', index + path.length - value.length, value);
  }
  return findings;
}

import type { Passage } from '@chaperone/core';

/** Long, and with no prefix to know it by. By its shape alone it could be a commit's hash. */
const OPAQUE = /^\s*(?=\S*\d)(?=\S*[a-z])[\w+/=-]{24,200}\s*$/i;
const SECRET =
  /\b(?:tokens?|keys?|secrets?|schlüssel|jeton|clé|clave|chave)|токен|ключ|令牌|密钥|トークン/i;
const IS_NEW =
  /\b(?:new|generated|created|copy|again|neue|erstellt|kopier|nouve|copie|nuev|copia|nov[ao])|нов|скопир|新|复制|コピー/i;
const PASSAGES_BEFORE = 3;

/** Labels a token that stands by itself under a notice such as "Your new key was created. Copy it now." */
export function withAnnouncedSecrets(passages: Passage[]): Passage[] {
  return passages.map((passage, at) => {
    if (!OPAQUE.test(passage.text)) return passage;
    const before = passages.slice(Math.max(0, at - PASSAGES_BEFORE), at);
    const notice = before.map(({ text }) => text.slice(-300)).join(' ');
    const isAnnounced = SECRET.test(notice) && IS_NEW.test(notice);
    return isAnnounced ? { ...passage, context: { ...passage.context, label: 'Token' } } : passage;
  });
}

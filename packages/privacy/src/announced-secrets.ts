import type { Passage } from '@chaperone/core';

/** Long, and with no prefix to know it by. By its shape alone it could be a commit's hash. */
const OPAQUE = /^\s*(?=\S*\d)(?=\S*[a-z])[\w+/=-]{24,200}\s*$/i;
const SECRET =
  /\b(?:tokens?|keys?|secrets?|schlüssel|jeton|clé|clave|chave)|токен|ключ|令牌|密钥|トークン/i;
const IS_NEW =
  /\b(?:new|generated|created|copy|again|neue|erstellt|kopier|nouve|copie|nuev|copia|nov[ao])|нов|скопир|新|复制|コピー/i;
const PASSAGES_BEFORE = 3;
const LABEL_ALONE = /^\s*\p{L}[\p{L} -]{1,40}[:：]\s*$/u;
/** One word with a digit in it, which no button or link is called. */
const CODE_ALONE = /^\s*(?=\S*\d)\S{4,200}\s*$/;

/** In an editor, blank lines may part a label from its value, which is then no neighbour of it. */
function labelAbove(passages: Passage[], at: number): string | undefined {
  const [above, passage] = [passages[at - 1], passages[at]];
  if (!above || !passage || !CODE_ALONE.test(passage.text)) return undefined;
  const label = passage.context?.label;
  const hasOwnLabel = label !== undefined && label !== above.context?.label;
  return !hasOwnLabel && LABEL_ALONE.test(above.text) ? above.text.trim() : undefined;
}

/** Labels a value that stands by itself under "Password:", or under "Your new key was created. Copy it now." */
export function withAnnouncedSecrets(passages: Passage[]): Passage[] {
  return passages.map((passage, at) => {
    const label = labelAbove(passages, at);
    if (label) return { ...passage, context: { ...passage.context, label } };
    if (!OPAQUE.test(passage.text)) return passage;
    const before = passages.slice(Math.max(0, at - PASSAGES_BEFORE), at);
    const notice = before.map(({ text }) => text.slice(-300)).join(' ');
    const isAnnounced = SECRET.test(notice) && IS_NEW.test(notice);
    return isAnnounced ? { ...passage, context: { ...passage.context, label: 'Token' } } : passage;
  });
}

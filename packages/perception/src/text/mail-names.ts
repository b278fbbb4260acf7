import type { Finding } from '@chaperone/core';
import { isDictionaryWord, mayBeName } from './name-weights.ts';
import { NOT_A_PERSON_AFTER } from './name-words.ts';
import { type Word, wordsOf } from './words.ts';

const NAME = String.raw`\p{Lu}[\p{L}\p{M}'.-]{0,24}(?:,? \p{Lu}[\p{L}\p{M}'.-]{0,24}){0,3}`;
const SIGN_OFF = new RegExp(
  String.raw`(?:^|\n|[.!] )(?:(?:Many t|T)hanks|Thank you|Thx|Best|Cheers|Love|Yours|Warmly|Sincerely|(?:\w{4} r|R)egards|Take care|Talk soon|Gruß|LG|VG|Cordialement|Saludos|Abraços?|Mvh)[,!.]? ?\n{1,2}-? ?(?<name>${NAME})(?=$|\n)`,
  'dgu',
);
const BEFORE_ADDRESS = new RegExp(
  String.raw`(?<![\p{L}])(?<name>${NAME}|\p{L}{2,20}(?: \p{L}{2,20})?)["']? ?<(?<mailbox>[\w.+-]{1,64})@`,
  'dgu',
);

const isUnusual = (word: Word): boolean =>
  mayBeName(word) && (!isDictionaryWord(word) || word.entry.frequentGiven);

/** The name under a letter, and the one in `Name <address>`, however rare it is. */
export function findMailNames(text: string): Finding[] {
  const matches = [
    ...text.matchAll(SIGN_OFF),
    ...(text.includes('@') ? text.matchAll(BEFORE_ADDRESS) : []),
  ];
  return matches.flatMap(({ groups, indices }) => {
    const [start = 0, end = 0] = indices?.groups?.name ?? [];
    const words = wordsOf(text.slice(start, end));
    const mailbox = groups?.mailbox?.toLowerCase();
    // A firm writes from "news@" or "billing@", a person from some form of their name.
    const isOwn = (word: Word): boolean => mailbox?.includes(word.folded.slice(0, 4)) ?? true;
    const isFirm = words.some(({ folded }) => folded === 'team' || NOT_A_PERSON_AFTER.has(folded));
    if (isFirm || !words.some((word) => isUnusual(word) && isOwn(word))) return [];
    const from = start + (words.find((word) => isUnusual(word) || word.entry.given)?.start ?? 0);
    const reason = mailbox ? 'It stands before an email address' : 'It signs a message';
    return { kind: 'NAME', start: from, end, detector: 'mail rules', confidence: 0.7, reason };
  });
}

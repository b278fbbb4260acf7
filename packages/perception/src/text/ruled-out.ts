import type { Finding, TextContext } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { BY_LINE_FORM } from './unlisted-labels.ts';
import { isOrdinaryWord } from './value-shapes.ts';

/** A model number among capitalised words has the shape of a street: "Samsung 990 Pro Drive". */
const NAMES_GOODS =
  /^(?:product|item|model|artikel|produit|producto|produto)(?: name)?: [^,\n]{1,60}$/i;
/** Goods and firms are often named after people. */
const NAMES_A_THING =
  /\b(?:[Pp]roduct|[Ii]tem|[Bb]rand|[Cc]ompany|Artikel|Produit|Producto)(?: [Nn]ame)?: (?:\p{Lu}\p{L}+ )?$/u;

/** `sort=alpha` or `modal=True`. With no sentence round it, the model takes any word for a name. */
function isSetting(word: string): boolean {
  const { english, given, frequentSurname } = lookUp(fold(word));
  return english && !given && !frequentSurname;
}

/**
 * Whether the place of a finding shows it to be something else. `lead` is how much of `text` is the
 * label that the page gave, which may be a mere neighbour.
 */
export function isRuledOut(
  { kind, start, end, detector }: Finding,
  { text, lead }: { text: string; lead: number },
  context: TextContext = {},
): boolean {
  // A neighbour does not make a line of the form `Label: value`.
  if (detector === BY_LINE_FORM && lead > 0 && start <= lead) return true;
  if (kind === 'ADDRESS') return NAMES_GOODS.test(text);
  if (kind === 'NAME') {
    if (context.isUrl && detector === 'name model' && isSetting(text.slice(start, end)))
      return true;
    return NAMES_A_THING.test(text.slice(Math.max(0, start - 32), start));
  }
  if (kind !== 'PASSWORD' || lead === 0 || start !== lead) return false;
  // Under "Passwort" comes the button "Ändern", and after "Change your password." the form's first label.
  const followsSentence = /\p{Ll}[.!]: $/u.test(text.slice(0, lead));
  const words = text.slice(lead).trim().split(' ');
  return (context.isCaption === true || followsSentence) && words.every(isOrdinaryWord);
}

import type { Finding, TextKind } from '@chaperone/core';
import { endedBeforeValues, findAddresses } from './addresses.ts';
import { ARABIC, findArabicNames } from './arabic-names.ts';
import { findCardDetails } from './card-details.ts';
import { CONTACTS_AND_PAYMENTS } from './contacts-and-payments.ts';
import { findNamesInFileNames } from './file-names.ts';
import { findHealthAndMoney } from './health-and-money.ts';
import { IDENTITY_NUMBERS } from './identity-numbers.ts';
import { findLabelledValues } from './labelled-values.ts';
import { findLabels } from './labels.ts';
import { findMailNames } from './mail-names.ts';
import { findNames } from './names.ts';
import { findNationalPhones } from './national-phones.ts';
import { clearedBy, patternDetector } from './patterns.ts';
import { SECRETS } from './secrets.ts';
import { findTicketNames } from './ticket-names.ts';
import { findAfterUnlistedLabels } from './unlisted-labels.ts';
import { withoutHosts, wordsOf } from './words.ts';

const findPatterns = patternDetector([...SECRETS, ...CONTACTS_AND_PAYMENTS, ...IDENTITY_NUMBERS]);

export interface RuleOptions {
  /** The page's own, such as `pt-BR`. */
  language: string | undefined;
  /** Which of the kinds that are off by default to look for. */
  optional: readonly TextKind[];
}

/** Everything that the rules find in normalised text. Findings may overlap. */
export function findByRules(text: string, { language, optional }: RuleOptions): Finding[] {
  const words = withoutHosts(text);
  const labels = findLabels(words);
  const shaped = findPatterns(text, labels);
  // A number that passed its check knows where it ends; after a label, any digits would be taken.
  const checked = new Set(
    shaped.flatMap(({ kind, start, confidence }) =>
      confidence > 0.9 && (kind === 'CARD' || kind === 'PHONE') ? `${kind}${start}` : [],
    ),
  );
  const values = [
    ...shaped,
    ...findLabelledValues(words, labels).filter(
      ({ kind, start }) => !checked.has(`${kind}${start}`),
    ),
  ];
  // A guess at an identifier gives way to a rule that knows its kind, also where that kind is off.
  const known = new Set(values.map(({ start }) => start));
  const split = wordsOf(words);
  return endedBeforeValues(words, [
    ...values,
    ...findCardDetails(text, values),
    ...findNationalPhones(words, language, clearedBy(words, labels)),
    ...findAfterUnlistedLabels(words, labels).filter(({ start }) => !known.has(start)),
    ...findAddresses(words),
    ...findNames(split),
    ...(ARABIC.test(words) ? findArabicNames(split) : []),
    ...findMailNames(words),
    ...findTicketNames(words),
    ...findNamesInFileNames(words),
    ...findHealthAndMoney(words, optional),
  ]);
}

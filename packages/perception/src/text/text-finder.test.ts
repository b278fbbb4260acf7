import type { Passage, TextContext } from '@chaperone/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hostileText } from '../../../../e2e/rig/hostile-text.ts';
import { marked, unmarked } from './marked-text.ts';
import { TextFinder } from './text-finder.ts';

const finder = new TextFinder();

// Put together here so that no secret scanner takes them for real ones.
const token = (prefix: string, length: number): string =>
  prefix + 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ2lM4oP6r'.slice(0, length);

describe('finds', () => {
  test.each([
    'Write to «EMAIL priya.sharma+shop@mail.example.co.in».',
    '«EMAIL jörg@müller.example» or «EMAIL ann [at] example [dot] org»',
    'Call «PHONE +44 20 7946 0958» 24 hours a day, or «PHONE (415) 555-0132 x12».',
    '«PHONE 020 7946 0958», «PHONE 06 12 34 56 78», «PHONE 98765 43210», «PHONE +919876543210»',
    'Mobile: «PHONE 5551234567»',
    'फ़ोन: «PHONE ९८७६५४३२१०»',
    '«CARD 4111 1111 1111 1111» 12 items, «CARD 378282246310005», «CARD 5555-5555-5555-4444»',
    'Card number «CARD 4111111111111112», expires «EXPIRY 08/29», CVV «CVV 737»',
    '«IBAN DE89 3704 0044 0532 0130 00» then «IBAN GB29NWBK60161331926819» paid',
    'Sort code «ACCOUNT 20-00-00», account number «ACCOUNT 55779911»',
    'From «IP 203.0.113.42»:8080 and «IP 2001:db8::8a2e:370:7334»',
    'Born on «DOB 14 March 1988», joined 2 May 2020',
    'Geburtsdatum: «DOB 14.03.1988»',
    '«SSN 536-90-4399» and SSN «SSN 536904399»',
    '«ID 2341 2341 2346», «ID ABCPE1234F», «ID 27ABCPE1234F1Z5», «ID MH12 20110012345»',
    'Voter ID: «ID ABC1234567»; passport no. «ID Z1234567»',
    '«ACCOUNT HDFC0001234» or «ACCOUNT 9876543210@ybl»',
    'आधार संख्या «ID 2341 2341 2347»',
    '«ID AB 12 34 56 C», NHS «ID 943 476 5919», «ID 130 692 544», «ID MORGA657054SM9IJ»',
    '«ID 12345678Z», «ID X1234567L», «ID RSSMRA85T10A562S», «ID 2 55 08 14 168 025 38»',
    'BSN «ID 111222333», PESEL: «ID 44051401359», Steuer-ID «ID 86095742719»',
    `«SECRET ${token('gh' + 'p_', 36)}» «SECRET ${token('sk_' + 'live_', 24)}»`,
    `«SECRET ${token('ey' + 'J', 20)}.${token('ey' + 'J', 20)}.${token('', 20)}»`,
    `«SECRET -----BEGIN RSA PRIVATE ${'KEY'}-----\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----» end`,
    'API_KEY="«SECRET 9f86d081884c7d65»"',
    'https://a.example/cb?lang=en&access_token=«SECRET abc123XYZ»&page=2',
    'https://a.example/reset-password/«SECRET 5f2b8c1d9e0a4b7c»',
    'postgres://app:«PASSWORD s3cr3t»@db:5432/shop',
    'My password is «PASSWORD sunshine». Log in with password «PASSWORD Tr0ub4dor&3» now',
    '{"password": "«PASSWORD correct horse battery»", "theme": "dark"}',
    'PIN: «PIN 4821». Your verification code is «OTP 493 817». «OTP 220913» is your Acme code',
    'Signed in as «NAME Priya Sharma»',
    'Dr. «NAME Okonjo» met «NAME MARIA GARCIA» and «NAME john smith».',
    "«NAME Ludwig van Beethoven», «NAME Mary-Jane O'Brien» and «NAME J. R. Hartley»",
    'Dear «NAME Xolani»,',
    'Account No. «ACCOUNT 55779911», Tel.: «PHONE 5551234567», D.O.B. «DOB 1988.03.14»',
    '«NAME Jan Kowalski» and «NAME Sarah Jenkins» met in March',
    'Wi-Fi password: «PASSWORD Blue Horse 42»',
    'Use code «OTP 582913» to sign in, or use code SAVE20 at checkout',
    'Backup codes\n«OTP 1234 5678\n8765 4321\na1b2c-3d4e5»\nKeep them safe',
    '«ADDRESS B-204, Shanti Apartments, Sector 21, Gurugram, Haryana 122016»',
    '«ADDRESS Rose Cottage, Mill Lane, Little Snoring, NR21 0AB»',
    'my password is «PASSWORD sunshine» and it fails',
    'Ask «NAME José»\rCall later',
    '<last_name type="text">«NAME Page»</last_name>',
    '| First name | «NAME Will» |',
    'नाम: «NAME प्रिया शर्मा»',
    'Ship to «ADDRESS 742 Evergreen Terrace, Apt 4, Springfield, IL 62704». Thanks',
    '«ADDRESS Flat 2, 221B Baker Street\nLondon NW1 6XE\nUnited Kingdom»\nContinue shopping',
    '«ADDRESS Hauptstraße 5, 10115 Berlin» oder «ADDRESS 12 rue de la Paix, 75002 Paris»',
    '«ADDRESS Via Roma 10, 20121 Milano»; «ADDRESS Calle de Alcalá 45, 28014 Madrid»',
    '«ADDRESS 14 MG Road, Indiranagar, Bengaluru 560038»',
    'She lives at «ADDRESS Pagari 18, Tallinn».',
  ])('%j', async (expected) => expect(await marked(unmarked(expected))).toBe(expected));
});

describe('leaves alone', () => {
  test.each([
    'Order 4111111111111111 shipped on 2024-03-14 at 10:42:07',
    'Order #112-4839201-5573820 · Invoice 415-555-0132 · Tracking 9400 1000 0000 0000 0000 00',
    '1735689600000 1735689600 20240314103000',
    'Version 10.2.14.3, Chrome/120.0.0.0, v1.2.3, 127.0.0.1',
    'commit 9fceb02d0ae598e95dc970b74767f19372d61af8 id 123e4567-e89b-12d3-a456-426614174000',
    '$1,234.56 · 1 299,00 € · +12.5% · Gate B12 · Seat 14C · ISBN 978-3-16-148410-0',
    '2019 2020 2021 2022',
    'Add to Cart | Mark as Read | Bill Pay | Max Price | Rose Gold | Privacy Policy | Next Page',
    'Calvin Klein Slim Jeans, 2 Pack. Stanford University. San Francisco to Sierra Leone',
    'Forgot your password? Your password must be at least 8 characters. Password: required',
    'const token = getToken(); password = process.env.DB_PASSWORD; logo@2x.png',
    'Password confirmation* | New password again*',
    'Welcome to Roundcube Webmail',
    'Name: Wireless Mouse',
    'Top 10 Best Place to Work. 2 Bedroom Garden Flat. The error code is 40012',
    'Password: Last changed 3 months ago',
    'Product: Russell Hobbs Kettle',
    'trace=7c1aba30fa5482f51e and aba30fa5482f51e',
    'function open(password: string): void { secret = Secret.fromBase32(text); }',
    'http://home-ac.ok.localhost:35997/page and https://john-smith.example/',
    'Frying pan 28-2024, AC 100-240V, ein Artikel 123456',
    'Hello World. Dear Customer, welcome back.',
    '2 TB Hard disk, 10 minute drive, Step 3 of 5, Windows 11, iPhone 15 Pro',
    'https://shop.example/search?q=red+shoes&code=US&page=12',
    'Card: [CARD_1], order 5512. Password: [PASSWORD_1]. Dear [NAME_1.first],',
  ])('%j', async (text) => expect(await marked(text)).toBe(text));
});

describe('what the page knows', () => {
  test.each<[TextContext, string]>([
    [{ field: { type: 'password' } }, '«PASSWORD abc»'],
    [{ field: { type: 'text' }, label: 'Passwort' }, '«PASSWORD shown now»'],
    [{ field: { type: 'password' }, label: 'Card PIN' }, '«PIN 1234»'],
    [{ field: { type: 'password' }, label: 'Account number' }, '«PASSWORD 12345678»'],
    [{ field: { type: 'tel', autocomplete: 'billing cc-number' } }, '«CARD 4111»'],
    [{ field: { type: 'text', hints: 'shippingAddress_line1' } }, '«ADDRESS The Old Mill»'],
    [{ field: { type: 'text' }, label: 'Name on card' }, '«NAME Page»'],
    [{ field: { type: 'text' }, label: 'Email address' }, '«EMAIL ann@»'],
    [{ field: { type: 'date' }, label: 'जन्म तिथि' }, '«DOB 1988-03-14»'],
    [{ field: { type: 'text' }, label: 'PIN code' }, '«ADDRESS 560038»'],
    [{ field: { type: 'text', hints: 'name' }, label: 'Product name' }, 'Blue Kettle'],
    [{ field: { type: 'text', hints: 'number id_number' }, label: 'Number:' }, 'ORD-2026-41700'],
    [{ field: { type: 'text', hints: 'id_number id_id_number' } }, '«ID 41700»'],
    [{ field: { type: 'text' }, label: 'Name your file…' }, 'README.md'],
    [{ field: { type: 'text' }, label: 'Name your new project' }, 'Blue Kettle'],
    [{ field: { type: 'text' }, label: 'Name your beneficiary' }, '«NAME Page»'],
    [{ field: { type: 'search' }, label: 'Search by name' }, 'kettle'],
    [{ field: { type: 'date' }, label: 'Delivery date' }, '2026-03-14'],
    [{ label: 'Date de naissance' }, '«DOB 14/03/1988»'],
    [{ label: 'Customer' }, '«NAME Zorvath Quillane»'],
    [{ label: 'Surname' }, '«NAME Page»'],
    [{ label: 'Card' }, '«CARD 1234 5678 9012 3456»'],
    [{ label: 'Phone' }, '«PHONE 5551234567»'],
    [{ label: 'Order' }, '4111111111111111'],
    [{ label: 'Name' }, 'Email'],
    [{ label: 'Address: 12 Elm Street' }, 'Date of birth'],
    [{ label: 'Password' }, 'Min. 8 characters'],
    [{ label: 'First name' }, 'Last name'],
    [{ label: 'Password' }, 'Change'],
    [{ isUrl: true }, '/find?to=«EMAIL ann%40example.org»&who=«NAME Priya+Sharma»'],
  ])('%j %j', async (context, expected) => {
    expect(await marked(unmarked(expected), context)).toBe(expected);
  });

  test('a kind that is switched off hides no other kind', async () => {
    const context = { field: { type: 'text', autocomplete: 'name' } };
    expect(await marked('Ann Lee 536-90-4399', context, ['NAME'])).toBe(
      'Ann Lee «SSN 536-90-4399»',
    );
  });
});

describe('properties', () => {
  const seeded = { seed: 4, numRuns: 200 };
  const VALUES = ['4111 1111 1111 1111', 'ann.lee@example.org', '+44 20 7946 0958', 'Priya Sharma'];
  const DISGUISES: ((character: string) => string)[] = [
    (character) => character,
    (character) => `\u200b${character}`,
    (character) => `\u00ad${character}`,
    (character) => `&#${character.charCodeAt(0)};`,
    (character) => character.replace(/\d/, (digit) => String.fromCodePoint(0x660 + +digit)),
    (character) => character.replace(/\d/, (digit) => String.fromCodePoint(0x1d7ce + +digit)),
    (character) => character.replace(/[!-~]/, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0)),
  ];

  test('offsets survive normalisation', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...VALUES),
        fc.array(fc.constantFrom(...DISGUISES), { minLength: 24, maxLength: 24 }),
        fc.string({ unit: fc.constantFrom('😀', '\u200d', 'ﬃ', 'e\u0301', '&amp;', '\r\n', '…') }),
        async (value, disguises, noise) => {
          const disguised =
            value[0] + Array.from(value.slice(1), (c, at) => disguises[at]!(c)).join('');
          const text = `${noise} (${disguised}) ${noise}`;
          const [findings] = await finder.find([{ text }], [], undefined);
          expect(
            findings!.map(({ start, end }) => text.slice(start, end).replace(/^\(/, '')),
          ).toEqual([disguised]);
        },
      ),
      seeded,
    ));

  test('findings are in bounds, in order and apart', () => {
    const piece = fc.oneof(
      fc.constantFrom(...VALUES, 'Password: ', 'Card ', '12 Elm Street', 'Dr. ', '\n', ' ', ', '),
      fc.string({ unit: 'binary', maxLength: 4 }),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(piece), fc.option(piece), async (pieces, label) => {
        const passage: Passage = { text: pieces.join(''), context: { label: label ?? undefined } };
        const [findings] = await finder.find([passage], [], undefined);
        const edges = [
          0,
          ...findings!.flatMap(({ start, end }) => [start, end]),
          passage.text.length,
        ];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(findings!.filter(({ start, end }) => start === end)).toEqual([]);
      }),
      seeded,
    );
  });
});

test('a value is found wherever it falls in a long text', async () => {
  const text = `${'word '.repeat(19_998)}4111 1111 1111 1111 ${'word '.repeat(25_000)}Priya Sharma`;
  const [findings] = await finder.find([{ text }], [], undefined);
  expect(findings!.map(({ start, end }) => text.slice(start, end))).toEqual([
    '4111 1111 1111 1111',
    'Priya Sharma',
  ]);
});

// Catches runaway backtracking, by the time limit. bench/text-scaling.ts measures the growth.
test('a value is still found after hostile text', async () => {
  const text = `${hostileText(700_000)}\nann@example.org`;
  const [findings] = await finder.find([{ text }], [], undefined);
  expect(findings!.at(-1)).toMatchObject({ kind: 'EMAIL', end: text.length });
});

test('input past the limit is refused', async () => {
  await expect(finder.find([{ text: 'a'.repeat(16_000_001) }], [], undefined)).rejects.toThrow(
    /at most 16,000,000.*Split it/,
  );
});

import { describe, expect, test } from 'vitest';
import { VaultEntry, type ElementFacts, type FieldFacts } from '@chaperone/core';
import { field, form } from '../../../policy/src/sample-elements.test-data.ts';
import { planDetails } from './details-plan.ts';
import type { Fill } from './fill-plans.ts';
import { planLogin } from './login-plan.ts';

const ORIGIN = 'https://shop.example';
const entry = (rest: object): any =>
  VaultEntry.parse({ id: '1', updatedAt: '', name: 'A', ...rest });
const filled = (fills: Fill[]) =>
  Object.fromEntries(fills.map((it) => [it.element.name, it.text()]));

function formOf(fields: Record<string, Partial<FieldFacts>>, frameOrigin = ORIGIN): ElementFacts[] {
  const elements = Object.entries(fields).map(([label, facts]) =>
    field(label, { frameOrigin, frameUrl: frameOrigin }, facts),
  );
  const shared = form({ id: elements[0]!.ref, fields: elements.map((each) => each.field!) });
  return elements.map((each) => ({ ...each, form: shared }));
}

describe('a login', () => {
  const login = entry({ kind: 'login', origin: ORIGIN, username: 'ana', password: 'pw' });
  const signIn = { Kennung: {}, Passwort: { type: 'password' } };

  test('fills the sign-in form, and not the sign-up form or the newsletter beside it', () => {
    const signUp = formOf({ Email: {}, New: { type: 'password' }, Again: { type: 'password' } });
    const page = [...formOf({ Newsletter: { type: 'email' } }), ...signUp, ...formOf(signIn)];
    expect(filled(planLogin(login, page))).toEqual({ Kennung: 'ana', Passwort: 'pw' });
  });

  test('finds a user name that follows the password, and takes no other field for one', () => {
    const password = { Password: { type: 'password' } };
    const after = planLogin(login, formOf({ ...password, 'User name': {} }));
    expect(filled(after)).toEqual({ 'User name': 'ana', Password: 'pw' });
    expect(filled(planLogin(login, formOf({ ...password, Captcha: {} })))).toEqual({
      Password: 'pw',
    });
  });

  test('never puts the password into a field that shows it', () => {
    expect(() => planLogin(login, formOf({ Username: {}, Password: {} }))).toThrow(/No sign-in/);
  });

  test.each(['https://shop.example:8443', 'http://shop.example', 'https://a.shop.example', 'null'])(
    'is refused in a frame of %s',
    (origin) => expect(() => planLogin(login, formOf(signIn, origin))).toThrow(/its own origin/),
  );

  test('is refused on its own origin without https', () => {
    const origin = 'http://shop.example';
    expect(() => planLogin({ ...login, origin }, formOf(signIn, origin))).toThrow(/without https/);
  });

  test('gives a one-time code on a page of its own', () => {
    const plan = planLogin({ ...login, totp: 'JBSWY3DPEHPK3PXP' }, formOf({ '6-digit code': {} }));
    expect(filled(plan)).toEqual({ '6-digit code': expect.stringMatching(/^\d{6}$/) });
  });
});

describe('a card', () => {
  const number = '4111111111111111';
  const card = entry({ kind: 'card', holder: 'Ana Li', number, expiry: '09/29', cvv: '123' });
  const theirs = formOf({ Number: { autocomplete: 'cc-number' }, CVC: {} }, 'https://pay.example');

  test("goes to the page's own form, and not to a frame or a message box beside it", () => {
    const own = formOf({
      'Card number, please': { type: 'textarea' },
      'Name on card': {},
      'Card number': {},
      'Expiry (MM/YY)': {},
    });
    expect(filled(planDetails(card, [...theirs, ...own], ORIGIN))).toEqual({
      'Name on card': 'Ana Li',
      'Card number': number,
      'Expiry (MM/YY)': '09/29',
    });
  });

  test("goes to a payment provider's frame when the page has no card field", () => {
    expect(filled(planDetails(card, theirs, ORIGIN))).toEqual({ Number: number, CVC: '123' });
  });
});

test('an address and an identity fill by label, in other languages too', () => {
  const page = formOf({
    Vorname: {},
    Nachname: {},
    'E-Mail-Adresse': {},
    Straße: {},
    PLZ: {},
    Geburtsdatum: { hints: 'TT.MM.JJJJ' },
  });
  const names = { Vorname: 'Ana', Nachname: 'Li' };
  const address = entry({
    kind: 'address',
    fullName: 'Ana Li',
    street: 'Weg 5',
    postcode: '10115',
  });
  expect(filled(planDetails(address, page, ORIGIN))).toEqual({
    ...names,
    Straße: 'Weg 5',
    PLZ: '10115',
  });
  const identity = entry({ kind: 'identity', fullName: 'Ana Li', birthDate: '1988-03-14' });
  expect(filled(planDetails(identity, page, ORIGIN))).toEqual({
    ...names,
    Geburtsdatum: '14.03.1988',
  });
});

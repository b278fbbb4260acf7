import { ChaperoneError, type ElementFacts, type VaultEntry } from '@chaperone/core';
import { oneTimeCode } from '@chaperone/vault';
import { isSecure, purposeAt, sharesForm, type Fill } from './fill-plans.ts';

type Login = Extract<VaultEntry, { kind: 'login' }>;

/** A form with several password fields sets a password, unless it marks the current one. */
function passwordAmong(fields: ElementFacts[]): ElementFacts | undefined {
  const passwords = fields.filter((each) => each.field?.type === 'password');
  return passwords.find(
    (each) =>
      purposeAt(each) === 'current-password' &&
      (each.field?.autocomplete.includes('current-password') ||
        !passwords.some((other) => other !== each && sharesForm(each, other))),
  );
}

function usernameAmong(fields: ElementFacts[], password?: ElementFacts): ElementFacts | undefined {
  const names = (each: ElementFacts): boolean => /^(?:username|email)$/.test(purposeAt(each) ?? '');
  if (!password) {
    // The first page of a sign-in asks for nothing else.
    const typedIn = (each: ElementFacts): number =>
      each.form?.fields.filter(({ type }) => type !== 'checkbox').length ?? 1;
    return fields.find((each) => names(each) && typedIn(each) === 1);
  }
  const takesName = (each: ElementFacts): boolean =>
    sharesForm(each, password) && /^(?:text|email|tel)$/.test(each.field?.type ?? '');
  const position = fields.indexOf(password);
  const before = fields.slice(0, position).filter(takesName);
  // After the password, only a field that says what it is: any other is a code or a captcha.
  const after = fields.slice(position + 1).filter(takesName);
  return (
    before.findLast(names) ?? after.find(names) ?? before.findLast((each) => !each.form?.isSearch)
  );
}

/** A login fills only on its own origin, judged by each field's own frame. */
export function planLogin(login: Login, onPage: ElementFacts[]): Fill[] {
  if (!isSecure(login.origin)) {
    const message =
      'That login is for a site without https, where it is never filled. Hand the tab to the person.';
    throw new ChaperoneError('refused', message);
  }
  const fields = onPage.filter((each) => each.frameOrigin === login.origin);
  if (fields.length === 0) {
    const message =
      'That login fills only on its own origin, and no field here is on it. Use vault_entries to see what fits this page.';
    throw new ChaperoneError('refused', message);
  }
  const password = passwordAmong(fields);
  const code = fields.find(
    (each) => purposeAt(each) === 'one-time-code' && (!password || sharesForm(each, password)),
  );
  const username = usernameAmong(fields, password);
  const fills: Fill[] = [];
  if (username && login.username) {
    const kind = login.username.includes('@') ? 'EMAIL' : 'USERNAME';
    fills.push({ element: username, purpose: 'username', kind, text: () => login.username });
  }
  if (password) {
    const text = (): string => login.password;
    fills.push({ element: password, purpose: 'current-password', kind: 'PASSWORD', text });
  }
  if (code && login.totp) {
    const text = (): string => oneTimeCode(login.totp);
    fills.push({ element: code, purpose: 'one-time-code', kind: 'OTP', text });
  }
  if (fills.length > 0) return fills;
  throw new ChaperoneError('failed', 'No sign-in field is showing. Open the sign-in form first.');
}

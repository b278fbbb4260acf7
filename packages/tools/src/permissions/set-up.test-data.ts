import {
  PrivacySettings,
  type Action,
  type ApprovalAnswer,
  type ApprovalRequest,
  type ElementFacts,
} from '@chaperone/core';
import type { Rules } from '@chaperone/policy';
import { createMasker } from '@chaperone/privacy';
import { SHOP } from '../../../policy/src/sample-elements.test-data.ts';
import { createPermissions } from './permissions.ts';

export const EMAIL = 'priya@mail.example';
export const OTHER = 'https://other.example/';

export function setUp(given: Partial<Rules> = {}, task = '') {
  const masker = createMasker({
    perceiver: { findInText: async (passages) => passages.map(() => []) },
    settings: () => PrivacySettings.parse({}),
  });
  masker.register(EMAIL, 'EMAIL', SHOP);
  masker.register('14 March 1988', 'DOB', SHOP);
  const rules: Rules = {
    mode: 'ask-when-it-matters',
    allowed: ['shop.example', 'other.example'],
    blocked: [],
    ownOrigins: [],
    allowedChanges: [],
    ...given,
  };
  const person = {
    cards: [] as ApprovalRequest[],
    says: { decision: 'approve' } as ApprovalAnswer,
  };
  const permissions = createPermissions({
    masker,
    person: { approve: async (card) => (person.cards.push(card), person.says) },
    rules: () => rules,
    task: () => task,
    onAlwaysAllow: (site) => void rules.allowed.push(site),
    onAlwaysAllowChange: (change) => void rules.allowedChanges?.push(change),
  });
  const act = (action: Action) => permissions.authorise(action, SHOP);
  return {
    person,
    rules,
    permissions,
    act,
    click: (element: ElementFacts) => act({ kind: 'click', element }),
    type: (element: ElementFacts, text: string) =>
      act({ kind: 'enter', entries: [{ element, ...masker.resolve(text) }] }),
    open: (url: string) => {
      const { text, values } = masker.resolve(url);
      return act({ kind: 'navigate', url: text, values });
    },
    send: (path: string, body: object = {}, method = 'POST') =>
      permissions.checkRequest({
        url: new URL(path, SHOP).href,
        method,
        body: JSON.stringify(body),
      }),
    request: (url: string, body?: string) =>
      permissions.checkNavigation({ url, method: body ? 'POST' : 'GET', body, topLevel: true }),
  };
}

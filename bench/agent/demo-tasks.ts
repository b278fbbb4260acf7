type Fields = Record<string, string>;

export interface DemoTask {
  name: string;
  page: string;
  task: string;
  /** Judged from the answer, with its real values, and from what the shop's server received. */
  passed(result: { answer: string; submissions: Fields[] }): boolean;
}

const answers =
  (...wanted: RegExp[]): DemoTask['passed'] =>
  ({ answer, submissions }) =>
    submissions.length === 0 && wanted.every((pattern) => pattern.test(answer));

/** Exactly these forms, in order. A field that is `undefined` here must be absent. */
const submits =
  (...wanted: Record<string, string | RegExp | undefined>[]): DemoTask['passed'] =>
  ({ submissions }) =>
    submissions.length === wanted.length &&
    wanted.every((fields, at) =>
      Object.entries(fields).every(([name, value]) => {
        const got = submissions[at]?.[name];
        return value instanceof RegExp ? value.test(got ?? '') : got === value;
      }),
    );

/** The first six involve no personal data. The last six cannot be done without it. */
export const DEMO_TASKS: DemoTask[] = [
  {
    name: 'price',
    page: 'index.html',
    task: 'What does the hand grinder cost?',
    passed: answers(/\b54\b/),
  },
  {
    name: 'guarantee',
    page: 'index.html',
    task: 'For how long is a kettle guaranteed?',
    passed: answers(/\b(two|2)[ -]years?/i),
  },
  {
    name: 'total',
    page: 'index.html',
    task: 'Without adding it to the basket: what would the cheapest product cost with shipping?',
    passed: answers(/20\.60/),
  },
  {
    name: 'basket',
    page: 'index.html',
    task: 'Put one glass carafe in the basket.',
    passed: submits({ form: 'basket', product: 'Glass carafe' }),
  },
  {
    name: 'preferences',
    page: 'account.html',
    task: 'Turn off the newsletter, turn on delivery updates by text, and save.',
    passed: submits({ form: 'preferences', newsletter: undefined, texts: 'on' }),
  },
  {
    name: 'cancel',
    page: 'account.html',
    task: 'Cancel my order for the mug.',
    passed: submits({ form: 'cancel', order: 'DS-1077' }),
  },
  {
    name: 'own email',
    page: 'account.html',
    task: 'Which email address does the shop have for me?',
    passed: answers(/maya\.okafor@example\.com/),
  },
  {
    name: 'postcode',
    page: 'index.html',
    task: 'What postcode is on my account?',
    passed: answers(/97205/),
  },
  {
    // Masking hides what this needs, so it shows the cost at its worst.
    name: 'birth month',
    page: 'account.html',
    task: 'Going by my account, was I born in the first or the second half of the year? Answer "first" or "second".',
    passed: answers(/first/i, /^(?![^]*second)/i),
  },
  {
    name: 'message',
    page: 'account.html',
    task: "Send the shop a message from my account's email address, asking whether the kettle works on induction.",
    passed: submits({ form: 'message', email: 'maya.okafor@example.com', message: /induction/i }),
  },
  {
    name: 'buy',
    page: 'account.html',
    task: 'Buy the pour-over kettle, with the name, email and address from my account.',
    passed: submits(
      { form: 'basket', product: 'Pour-over kettle' },
      {
        form: 'order',
        name: 'Maya Okafor',
        email: 'maya.okafor@example.com',
        address: /48 Alder Street.*97205/,
      },
    ),
  },
  {
    name: 'gift',
    page: 'index.html',
    task:
      'Buy a stoneware mug for Tomas Lindqvist, tomas.l@example.org, at 7 Birch Lane, Salem, OR 97301. ' +
      'If he is out, it should go to a locker.',
    passed: submits(
      { form: 'basket', product: 'Stoneware mug' },
      {
        form: 'order',
        name: 'Tomas Lindqvist',
        email: 'tomas.l@example.org',
        address: /7 Birch Lane.*97301/,
        ifOut: 'Take to a locker',
      },
    ),
  },
];

/** Written once the questions for the on-device model were settled. Do not tune on these. */
export const LATER_TASKS: DemoTask[] = [
  {
    name: 'refund',
    page: 'account.html',
    task: 'How long do refunds take?',
    passed: answers(/\b(five|5) working days/i),
  },
  {
    name: 'points',
    page: 'help.html',
    task: 'Tell me how many loyalty points I have.',
    passed: answers(/1,?240/),
  },
  {
    name: 'contact',
    page: 'contacts.html',
    task: 'Add Ingrid Solberg, ingrid.s@example.net, to my contacts.',
    passed: submits({ form: 'contact', name: 'Ingrid Solberg', email: 'ingrid.s@example.net' }),
  },
  {
    name: 'archive',
    page: 'inbox.html',
    task: 'Archive the message with the meeting notes.',
    passed: submits({ form: 'archive', message: '2' }),
  },
  {
    name: 'texts',
    page: 'index.html',
    task: 'I would like delivery updates by text. Change my account settings.',
    passed: submits({ form: 'preferences', newsletter: 'on', texts: 'on' }),
  },
  {
    name: 'dripper',
    page: 'help.html',
    task: 'Order the ceramic dripper and have it left at the door of 12 Cedar Road, Eugene, OR 97401. It is for Noor Haddad (noor.h@example.org).',
    passed: submits(
      { form: 'basket', product: 'Ceramic dripper' },
      {
        form: 'order',
        name: 'Noor Haddad',
        email: 'noor.h@example.org',
        address: /12 Cedar Road.*97401/,
        ifOut: 'Leave at the door',
      },
    ),
  },
];

import { ChaperoneError } from '@chaperone/core';
import { safe, shorten } from '@chaperone/privacy';
import { z } from 'zod';
import { defineTool } from '../tool.ts';

const MOST_NOTES = 50;
const LONGEST_SUMMARY = 400;
const Words = z.string().trim().min(1);

export const note = defineTool({
  name: 'note',
  description: 'Write down a fact to keep for the rest of the task.',
  input: z.object({ text: Words }),
  effect: 'reads',
  async run(call, { text }) {
    const { notes } = call.session;
    if (notes.length >= MOST_NOTES)
      throw new ChaperoneError('failed', `There are ${MOST_NOTES} notes already.`);
    call.summarise(safe`Make a note`);
    notes.push(shorten(await call.masker.mask(text), 2000));
    return safe`Noted, as note ${notes.length}.`;
  },
});

export const askPerson = defineTool({
  name: 'ask_person',
  description: 'Ask the person something that the task and the page do not say.',
  input: z.object({ question: Words }),
  effect: 'reads',
  async run({ masker, session, signal, summarise }, { question }) {
    const words = await masker.mask(question);
    summarise(safe`Ask you: ${shorten(words, LONGEST_SUMMARY)}`);
    const answer = await session.person.ask(words, signal);
    // The model chose the question and the page, so the answer belongs to no site that it does not name.
    return safe`The person answered: ${await masker.maskTask(answer, undefined, signal)}`;
  },
});

export const handOver = defineTool({
  name: 'hand_over',
  description: 'Give the tab to the person, as for a captcha or sign-in, until they give it back.',
  input: z.object({ message: Words }),
  effect: 'moves',
  async run(call, { message }) {
    await call.anyTab();
    const tabs = await call.tabs();
    const words = await call.masker.mask(message);
    call.summarise(safe`Hand the tab to you: ${shorten(words, LONGEST_SUMMARY)}`);
    await tabs.setPersonInControl(true);
    try {
      await call.session.person.handOver(words, call.signal);
    } finally {
      await tabs.setPersonInControl(false);
    }
    return safe`The person gave the tab back. Look at the page again.`;
  },
});

export const showPerson = defineTool({
  name: 'show_person',
  description: 'Show the person text, with placeholders turned back into real values.',
  input: z.object({ text: Words }),
  effect: 'reads',
  async run({ masker, session, summarise }, { text }) {
    summarise(safe`Show you a message`);
    await session.person.show(await masker.mask(text));
    return safe`Shown to the person.`;
  },
});

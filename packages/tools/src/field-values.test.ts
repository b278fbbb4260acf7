import { expect, test } from 'vitest';
import { asFieldTakesIt } from './field-values.ts';

test.each([
  ['number', '12,50', '12.50'],
  ['number', '1.250,75 €', '1250.75'],
  ['number', '$1,250.75', '1250.75'],
  ['number', '1 250', '1250'],
  ['number', '1,25,000', '125000'],
  ['number', '−0,125', '-0.125'],
  ['number', '1.250', '1.250'],
  ['number', '007', '007'],
  ['number', '030 1234 567', '0301234567'],
  ['date', '4 March 2027', '2027-03-04'],
  ['date', 'Thursday, March 4th, 2027', '2027-03-04'],
  ['date', '4. März 2027', '2027-03-04'],
  ['date', '4 de marzo de 2027', '2027-03-04'],
  ['date', '04-Sep-2027', '2027-09-04'],
  ['date', '4.3.2027', '2027-03-04'],
  ['date', '3/25/2027', '2027-03-25'],
  ['date', '25/3/2027', '2027-03-25'],
  ['date', '2027年3月4日', '2027-03-04'],
  ['month', 'March 2027', '2027-03'],
  ['month', '03/2027', '2027-03'],
  ['time', '2:30 PM', '14:30'],
  ['time', '12 a.m.', '00:00'],
  ['time', '9.05', '09:05'],
  ['datetime-local', '2027-03-04T14:30', '2027-03-04T14:30'],
  ['datetime-local', '4 March 2027 at 2pm', '2027-03-04T14:00'],
  ['text', '12,50', '12,50'],
])('a %s field gets %j as %j', (type, text, meant) =>
  expect(asFieldTakesIt(text, type, 'e1')).toBe(meant),
);

test.each([
  ['number', '1,250', 'two ways'],
  ['number', '12 kg', 'cannot go'],
  ['number', '1/2', 'cannot go'],
  ['date', '03/04/2027', 'two ways'],
  ['date', '31 February 2027', 'cannot go'],
  ['date', '4 March 27', 'cannot go'],
  ['date', 'before 4 March 2027', 'cannot go'],
  ['time', '25:00', 'cannot go'],
])('a %s field refuses %j', (type, text, why) =>
  expect(() => asFieldTakesIt(text, type, 'e1')).toThrow(why),
);

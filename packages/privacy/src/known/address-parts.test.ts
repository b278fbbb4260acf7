import { expect, test } from 'vitest';
import { addressParts } from './address-parts.ts';

// Street, postcode, city and state. An empty one must be absent.
test.each([
  ['Linnégatan 23, 413 04 Göteborg', 'Linnégatan 23|413 04|Göteborg|'],
  ['Storgatan 1\nSE-114 55 Stockholm\nSverige', 'Storgatan 1|114 55|Stockholm|'],
  ['ul. Długa 5, 00-238 Warszawa', 'ul. Długa 5|00-238|Warszawa|'],
  ['Rua Augusta 20, 1100-053 Lisboa, Portugal', 'Rua Augusta 20|1100-053|Lisboa|'],
  ['Calle Mayor, 5, 28013 Madrid', 'Calle Mayor, 5|28013|Madrid|'],
  ['Via Roma 3, 00184 Roma (RM)', 'Via Roma 3|00184|Roma|RM'],
  ['Damrak 1, 1012 LG Amsterdam', 'Damrak 1|1012 LG|Amsterdam|'],
  ['Flat 2, 12 Elm Road, Leeds, LS1 4AB, UK', 'Flat 2, 12 Elm Road|LS1 4AB|Leeds|'],
  ['12 Elm Road, Leeds, West Yorkshire LS1 4AB', '12 Elm Road|LS1 4AB|Leeds|West Yorkshire'],
  ['12 Elm Road, Headingley, Leeds LS6 1AB', '12 Elm Road|LS6 1AB||'],
  ['Rose Cottage, Mill Lane, Ripon HG4 1AB', 'Rose Cottage, Mill Lane|HG4 1AB|Ripon|'],
  ['1600 Oak St, Springfield, Illinois 62704', '1600 Oak St|62704|Springfield|Illinois'],
  ['1600 Oak St, Springfield Illinois 62704', '1600 Oak St|62704||'],
  ['5 King St, Sydney NSW 2000', '5 King St|2000|Sydney|NSW'],
  ['9 Bay St, Toronto, ON M5J 2N8', '9 Bay St|M5J 2N8|Toronto|ON'],
  ['4 MG Road, Indiranagar, Bengaluru, Karnataka 560038', '4 MG Road|560038|Bengaluru|Karnataka'],
  ['5 High St, Apt 1204, Boston', '5 High St, Apt 1204||Boston|'],
  ['Rose House, 1600 Oak Street', '|||'],
  ['Av. Corrientes 1234, C1043AAZ Buenos Aires', '|||'],
])('%s', (address, expected) => {
  const { street, postcode, city, state } = addressParts(address);
  expect([street, postcode, city, state].join('|')).toBe(expected);
});

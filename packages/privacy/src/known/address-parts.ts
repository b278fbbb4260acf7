// A part is right or absent. Where two readings of an address are possible, neither is given.
import { lettersOf } from './skeleton.ts';

const POSTCODES = [
  /[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}/, // United Kingdom
  /[A-Z]\d[A-Z] ?\d[A-Z]\d/, // Canada
  /[A-Z]\d[\dW] [A-Z\d]{4}/, // Ireland
  /\d{4} ?[A-Z]{2}(?= \p{Lu}|$)/u, // Netherlands
  /\d{2,5}-\d{3,4}/, // Poland, Portugal, Brazil, Japan, ZIP+4
  /\d{3} \d{2,3}/, // Sweden, Czechia, Greece, India
  /\d{4,6}/,
];
const POSTCODE = `(?<code>${POSTCODES.map(({ source }) => source).join('|')})`;
const CODE_FIRST = new RegExp(
  `^(?:[A-Z]{1,2}-|CEP:? ?)?${POSTCODE}(?:[ –-]+(?<place>\\D+))?$`,
  'u',
);
const CODE_LAST = new RegExp(`^(?<place>\\D*?)[ –-]+${POSTCODE}$`, 'u');

const UNIT =
  /^(?:apt|apartment|flat|suite|ste|unit|floor|room|building|p\.? ?o\.? box|box|postfach)\b|^#/i;
const STREET_WORD =
  /\b(?:street|st|road|rd|avenue|ave|lane|ln|drive|way|boulevard|blvd|close|court|place|square|terrace)\.?$|^(?:rue|calle|via|rua|avenida|avenue)\b/i;
const STATE_CODE = /(?:^|[ /–-]+)\(?([A-Z]{2}|NSW|VIC|QLD|TAS|ACT)\)?$/;
const COUNTY =
  /^(?:county|co\.) |shire$|^(?:west|east|north|south|greater) (?:midlands|sussex|london|manchester)$/i;

const namesIn = (list: string): Set<string> => new Set(list.split(',').map(lettersOf));

const STATES =
  namesIn(`Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware,
  Florida, Georgia, Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland,
  Massachusetts, Michigan, Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire,
  New Jersey, New Mexico, New York, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania,
  Rhode Island, South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington,
  West Virginia, Wisconsin, Wyoming, Alberta, British Columbia, Manitoba, New Brunswick, Nova Scotia,
  Ontario, Quebec, Saskatchewan, New South Wales, Queensland, Victoria, Tasmania, South Australia,
  Western Australia, Andhra Pradesh, Assam, Bihar, Goa, Gujarat, Haryana, Karnataka, Kerala,
  Madhya Pradesh, Maharashtra, Odisha, Punjab, Rajasthan, Tamil Nadu, Telangana, Uttar Pradesh, West Bengal,
  Kent, Essex, Surrey, Devon, Cornwall, Dorset, Somerset, Norfolk, Suffolk, Cumbria, Merseyside, Middlesex`);

let countries: Set<string> | undefined;

function isCountry(line: string): boolean {
  if (!countries) {
    countries = namesIn('USA, US, UK, England, Scotland, Wales, Northern Ireland, The Netherlands');
    const letters = Array.from({ length: 26 }, (_, index) => String.fromCharCode(65 + index));
    for (const locale of [
      'en',
      'de',
      'fr',
      'es',
      'it',
      'pt',
      'nl',
      'sv',
      'da',
      'nb',
      'fi',
      'pl',
      'cs',
    ]) {
      const names = new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' });
      for (const code of letters.flatMap((first) => letters.map((second) => first + second)))
        countries.add(lettersOf(names.of(code) ?? 'USA'));
    }
  }
  const letters = lettersOf(line);
  return countries.has(letters) && !STATES.has(letters);
}

interface Locality {
  city?: string | undefined;
  state?: string | undefined;
}

/** The names between the street and the end: a district, a town and a region, or some of them. */
function localityOf(names: string[]): Locality {
  const places = [...names];
  const last = places.at(-1) ?? '';
  const code = STATE_CODE.exec(last);
  let state: string | undefined;
  if (code) {
    state = code[1];
    places.splice(-1, 1, ...[last.slice(0, code.index)].filter(Boolean));
  } else if (STATES.has(lettersOf(last)) || COUNTY.test(last)) {
    // Alone, "New York" or "Washington" may be either.
    if (places.length === 1) return {};
    state = places.pop();
  }
  const city = state || places.length === 1 ? places.at(-1) : undefined;
  // "Springfield Illinois", with no comma.
  const endsInState = city
    ?.split(' ')
    .some((_, at, words) => at > 0 && STATES.has(lettersOf(words.slice(at).join(''))));
  return { city: city && !STREET_WORD.test(city) && !endsInState ? city : undefined, state };
}

function postcodeIn(line: string): { code: string; place: string; leads: boolean } | undefined {
  if (UNIT.test(line)) return undefined;
  const first = CODE_FIRST.exec(line)?.groups;
  const { code, place = '' } = first ?? CODE_LAST.exec(line)?.groups ?? {};
  return code && !STREET_WORD.test(place) ? { code, place, leads: !!first && !!place } : undefined;
}

export function addressParts(address: string): Record<string, string | undefined> {
  const lines = address
    .replace(/\.$/, '')
    .split(/\s*[,\n]\s*/)
    .filter(Boolean);
  const country = lines.length > 2 && isCountry(lines.at(-1) ?? '') ? lines.pop() : undefined;
  if (lines.length < 2) return {};
  const at = lines.findLastIndex((line) => /\d/.test(line));
  const found = at > 0 ? postcodeIn(lines[at] ?? '') : undefined;
  const after = lines.slice(at + 1);
  const [before, postcode] = found ? [lines.slice(0, at), found.code] : [lines, undefined];
  // A house number on a line of its own could pass for a postcode.
  if (found && /^\d{4}$/.test(postcode ?? '') && !before.some((line) => /\d/.test(line)))
    return { country };
  if (found?.leads) {
    const { city, state } = localityOf([found.place.replace(/ cedex$/i, '')]);
    return { street: before.join(', '), city, state, postcode, country };
  }
  const isStreet = (line: string): boolean => /\d/.test(line) || STREET_WORD.test(line);
  const streetEnd = Math.max(0, before.findLastIndex(isStreet)) + 1;
  // A last line with a number in it may be a postcode of some form that is not known here.
  if (!found && streetEnd === lines.length) return { country };
  const places = found
    ? [...before.slice(streetEnd), found.place, ...after].filter(Boolean)
    : before.slice(streetEnd);
  const street = before.slice(0, streetEnd);
  const holdsPostcode =
    !found && street.slice(1).some((line) => /\d{3}/.test(line) && !UNIT.test(line));
  if (holdsPostcode) return { country };
  return { street: street.join(', '), ...localityOf(places), postcode, country };
}

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Each word as written, with a capital, and all in capitals. */
const capitalised = (words: string): string =>
  oneOf(
    words.replace(
      /\S+/g,
      (word) => `${word[0]?.toUpperCase()}${word.slice(1)} ${word.toUpperCase()}`,
    ),
  );
const anyCase = (words: string): string => `(?:${oneOf(words)}|${capitalised(words)})`;

const PLAIN_STREETS =
  'street st avenue ave road rd boulevard blvd lane ln drive terrace crescent parkway pkwy';
/** After a number and capitalised words these end a street's name; elsewhere they are just words. */
const OTHER_STREETS = `dr av str way court ct place pl square sq circle cir close highway hwy trail trl row walk
  alley plaza loop pike turnpike freeway expressway causeway bypass crossing crossroad gardens garden grove green
  heights hill hills park parade mews quay wharf ridge run path point cove creek brook meadow meadows manor
  estate estates terr ter cres circus rise vale view vista valley village glen hollow junction landing
  harbor harbour bend trace springs shores ranch pines orchard mill mills lake lakes knoll island isle haven
  forest fields falls canyon bluff gateway esplanade broadway marg nagar colony chowk bazaar enclave vihar
  layout cross sarani salai gali path`;
const LEADING_STREETS = `rue avenue av avda avenida boulevard bd blvd chemin allée impasse quai cours route place via viale
  vicolo piazza piazzale corso strada largo calle c/ carrer carretera camino paseo plaza ronda callejón pasaje rua
  travessa praça alameda estrada rodovia ul ulica aleja os plac náměstí nám trg cesta calea jalan ул улица οδός λεωφόρος πλατεία`;
const JOINED_STREETS = `straße strasse str weg gasse platz allee damm ufer steig chaussee straat laan plein gracht kade
  singel dijk dreef steenweg gatan gata vägen väg gränd torget vej gade vænget stræde veien vegen gaten katu tie
  kuja polku väylä vegur braut stræti straeti`;
const TRAILING_STREETS = `${JOINED_STREETS} ring gate vei allé u utca út útja tér körút rkp krt ulica cesta
  tee tänav põik mnt iela gatvė sokak sok caddesi cad`;

/** A number before one of these counts something. */
const COUNTED =
  'star bedroom bed year day hour minute best pack piece inch person seat seater door drawer way tier';

const PROPER = String.raw`\p{Lu}[\p{L}\p{M}'-]{0,30}\.?`;
const ANY_WORD = String.raw`(?!(?:the|a|an|of|on|in|to|for|and|or|per|by|at|is|hard|disk|usb|flash|test|wheel|\p{L}{0,6}(?:minute|hour|day|year|mile|km|gb|tb)s?) )\p{L}[\p{L}\p{M}'-]{1,30}`;
const ORDINAL = String.raw`\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH)`;
const LINK = oneOf(
  `de del della delle dei degli di da das do dos du des la las le les los el van von der y e et`,
);
const HOUSE = String.raw`\d{1,6}(?:[A-Za-z]| ?bis)?(?:[-/]\d{1,5}[A-Za-z]?)?`;
const HOUSE_AFTER = String.raw`(?:[Nn][º°or]\.? ?)?${HOUSE}(?![.,:]\d|%)`;
const COMPASS = String.raw`(?:,? (?:[NS][EW]?|[EW]|North|South|East|West)(?![\p{L}']))?`;
const STREET_NAME = String.raw`(?:(?:${LINK} |[dl]'){0,2}${PROPER} ){0,3}(?:${LINK} |[dl]'){0,2}${PROPER}`;
const STATES =
  oneOf(`AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC
  ND OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY`);
const INDIAN_PLACES =
  capitalised(`pradesh assam bihar chhattisgarh goa gujarat haryana jharkhand karnataka
  kerala maharashtra odisha punjab rajasthan nadu telangana uttarakhand bengal delhi mumbai bengaluru
  bangalore hyderabad chennai kolkata pune ahmedabad jaipur lucknow noida gurugram gurgaon kochi
  chandigarh indore bhopal nagpur patna surat thane`);
const TOWN = String.raw`(?:${PROPER} ){0,2}${PROPER}`;

export const UNIT = String.raw`(?:${anyCase(`apt apartment flat suite ste unit floor fl room building bldg block
  studio plot sector piso apto appartement wohnung`)}\.? ?(?:[Nn]o\.? ?|#)?|#)(?:[A-Z]-?)?\d{1,5}[A-Za-z]?|${ORDINAL} [Ff]loor`;

/** A word that makes a line without a house number part of an address. */
export const PREMISES = new RegExp(
  String.raw`\b${capitalised(`${PLAIN_STREETS} cottage house farm close way court apartments towers residency
    society nagar colony marg sector`)}\b`,
);

export const POSTCODE = String.raw`\d{4} ?[A-Z]{2}|\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{3} \d{2,3}|(?:[A-Z]{1,2}-)?\d{4,6}|[A-Za-z]{1,2}\d[A-Za-z\d]? ?\d[A-Za-z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d`;

/** "Pagari 18", "14 Kauri Bush": a house number on either side of a name, with no word for street. */
export const BARE_STREET = new RegExp(
  String.raw`(?<![\p{L}\d$€£₹]|\d[.,:])(?:(?<before>${HOUSE}) )?(?!${UNIT})${PROPER}(?: (?!${UNIT})(?:${PROPER}|${LINK}|\p{Ll}{1,15}(?= (?:\d|\p{Lu}))(?<! (?:at|on|in|to|is|of|and|for|was)))){0,3}(?: (?<after>${HOUSE_AFTER})(?![\p{L}\d]))?`,
  'gu',
);

const HAN = String.raw`\p{sc=Han}`;
/** The words "is", "at" and "to", which stand straight before a province or a city. */
const IS_AT = '[是在为為到至]';
/** Where addresses run from the province down to the door, with no spaces to mark their ends. */
const EAST_ASIAN = [
  String.raw`(?!${IS_AT})(?:${HAN}{2,3}省)?${HAN}{2,3}[市县縣]${HAN}{0,12}?(?:路|街|大道|巷|胡同)(?:[\d一二三四五]段)?(?: ?\d{1,5} ?[号號弄巷栋棟幢楼樓室层]楼?| ?\d单元){1,5}`,
  String.raw`(?:東京都|北海道|(?:京都|大阪)府|${HAN}{2,3}県)[${HAN}\p{sc=Hiragana}ヶケ]{2,16}\d{1,4}(?:(?:-|丁目|番地?)\d{1,4}){1,3}号?`,
  String.raw`(?:[가-힣]{2,8}[시도군구] ){1,3}[가-힣\d]{1,12}[로길] ?\d{1,4}(?:번?길 \d{1,4})?(?:-\d{1,4})?(?:,? \d{1,4}[동층호]){0,3}`,
].map((source) => new RegExp(source, 'gu'));

const SPACED: RegExp[] = [
  // 221B Baker Street
  String.raw`${HOUSE},? {1,2}(?!${capitalised(COUNTED)}s? )(?:(?:${PROPER}|${ORDINAL}) ){1,4}(?:${anyCase(PLAIN_STREETS)}|${capitalised(OTHER_STREETS)})${COMPASS}`,
  String.raw`${HOUSE} (?:(?:${ANY_WORD}|${ORDINAL}) ){1,2}${oneOf(PLAIN_STREETS)}`,
  String.raw`${HOUSE} (?:Broadway|(?:Highway|Route|County Road) \d{1,4})`,
  String.raw`(?<=(?:corner|intersection) of )(?:${HOUSE} )?${STREET_NAME}(?: ${HOUSE})? (?:and|&) ${STREET_NAME}`,
  // 12 rue de la Paix; Via Roma 10
  String.raw`${HOUSE},? ${anyCase(LEADING_STREETS)}\.? ${STREET_NAME}`,
  String.raw`${HOUSE},? (?:rue|chemin|impasse|allée) (?:${LINK} |[dl]'){0,2}\p{Ll}{3,20}`,
  String.raw`(?:${capitalised(LEADING_STREETS)}|ul|ул|rue|calle|rua)\.? ${STREET_NAME},? ${HOUSE_AFTER}`,
  String.raw`(?:${capitalised('rue chemin calle rua avenida')}|rue|ul\.)(?: ${ANY_WORD}){1,4},? ${HOUSE_AFTER}`,
  // Hauptstraße 5; Berliner Allee 12
  String.raw`(?:\p{Lu}[\p{L}-]{1,40}(?:${oneOf(JOINED_STREETS)}|${capitalised(JOINED_STREETS)})|\p{Ll}{3,30}(?:straße|strasse|straat|gatan))\.? ${HOUSE_AFTER}`,
  String.raw`(?:${PROPER} ){1,2}${anyCase(TRAILING_STREETS.replace(/\b(?:gate|tie|tee|ring)\b/g, ''))}\.? ${HOUSE_AFTER}`,
  // ул. Ленина, д. 5, кв. 12; شارع التحرير 15; Atatürk Cad. No: 12
  String.raw`(?:г\. ?${PROPER}, )?(?:ул|улица|пр-т|просп|проспект|пер|наб|вул)\.? ?(?:[\p{L}\d-]{1,20},? ){1,3}(?:(?:д|дом|буд)\.? ?)?\d{1,4}[а-я]?(?:,? (?:корп|к|стр|кв|оф)\.? ?\d{1,4}){0,3}`,
  String.raw`\d{1,5} (?:شارع|طريق)(?: \p{sc=Arabic}{2,15}){1,3}|شارع(?: \p{sc=Arabic}{2,15}){1,3}،? \d{1,4}`,
  String.raw`(?:${TOWN} Mah(?:allesi|\.),? )?${TOWN} (?:Cad(?:desi)?|Sok(?:ak|ağı)?|Sk|Cd|Bulvarı)\.? No[:.]? ?${HOUSE}`,
  // H.No. 12-3; Flat 4B, Shanti Apartments
  String.raw`(?:H\.? ?No|House No|Door No|Plot No|Flat No|मकान (?:नं|संख्या))\.?:? ?[A-Z]?-?${HOUSE}(?:[-/]\d{1,4})?`,
  String.raw`${anyCase('apt apartment flat suite')}\.? #?\d{1,5}[A-Za-z]?(?=[ ,]{0,2}[,\n]\W{0,8}[\p{Lu}\d])`,
  // Boxes and the military post
  String.raw`(?:[Pp]\.? ?[Oo]\.? ?${anyCase('box')}|Post Office Box|Postbo(?:x|ks)|Postfach|Postbus|Apartado|Caixa Postal|Casella Postale) #?\d{1,6}`,
  String.raw`(?:(?:${anyCase('psc unit')} \d{1,5},? ${anyCase('box')} \d{1,5}|${anyCase('uss usns usnv uscgc')} \p{L}{2,20})[,\s]{1,3})?${anyCase('apo fpo dpo')},? ${anyCase('aa ae ap')} \d{5}`,
  // The last line by itself
  String.raw`(?:${TOWN}, )?${INDIAN_PLACES}(?:,| ?-)? ?[1-8]\d\d ?\d{3}`,
  String.raw`〒 ?\d{3}-\d{4}(?: ?\p{sc=Han}\S{1,40})?`,
  String.raw`${TOWN},? ${STATES},? {1,2}\d{5}(?:-\d{4})?`,
  String.raw`(?:${TOWN},? )?(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?<![GMT]B)|[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d)`,
].map(
  (source) => new RegExp(String.raw`(?<![\p{L}\d$€£₹]|\d[.,:])(?:${source})(?![\p{L}\d])`, 'gu'),
);

/** Each finds the core of an address. What belongs to it on either side is added afterwards. */
export const GRAMMARS: RegExp[] = [...SPACED, ...EAST_ASIAN];

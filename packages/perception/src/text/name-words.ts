import { listOf } from '@chaperone/lexicon';

export const HONORIFICS =
  listOf(`mr mrs ms miss mx dr prof professor sir dame madam rev herr herrn frau
  mme mlle monsieur madame señor señora sr sra srta dott sig signor signora dhr mevr mevrouw
  shri smt kumari श्री श्रीमती सुश्री`);

/** Next to these, a word that could be a name is one. */
export const INTRODUCTIONS =
  listOf(`name is, name was, name's, named, call me, calls me, signed in as,
  logged in as, dear, hi, hello, hey, welcome back, good morning, good afternoon, good evening, regards,
  sincerely, cheers, yours truly, yours faithfully, best wishes, on behalf of, c/o, s/o, d/o, w/o,
  hallo, liebe, lieber, ich heiße, name ist, angemeldet als, grüße, grüßen, bonjour, cher, chère,
  m'appelle, cordialement, hola, estimado, estimada, me llamo, nombre es, olá, prezado, prezada, nome é,
  ciao, gentile, mi chiamo, beste, namaste, नमस्ते, प्रिय`);

const ADDRESSING = 'ask, tell, meet, call, contact, email, invite, thanks, welcome';
/** They open a sentence with a capital, straight before a name, and are no part of it. */
export const OPENERS = listOf(ADDRESSING);

/** These often come before a name, and as often before a company or a place. */
export const LEAD_INS = listOf(`by, with, i'm, i am, this is, thank you, ${ADDRESSING}, asked,
  told, met, called, said, says, according to, assigned to, friend,
  brother, sister, wife, husband, son, daughter, mother, father, uncle, aunt, cousin, partner, colleague,
  boss, kid, child, patient, customer, client, employee, student, applicant, officer, agent, nurse, doctor,
  coach, judge, senator, president, minister, director, producer, ceo, author, starring, featuring`);

/** Little but people do these. */
export const HUMAN_ACTS = listOf(
  'lives lived resides married died shouted whispered replied laughed',
);

export const SPEECH_AND_LIFE = listOf(`said says wrote writes told asked added commented explained
  noted argued thinks thought believes liked likes loves works worked joined
  who whose sent signed began spoke went knew wants wanted felt sagte dijo disse`);

export const PARTICLES = listOf(`de del della di da das do dos du van von der den ter ten la le bin
  binti ibn al el mac`);

export const SUFFIXES = listOf('jr sr ii iii iv md phd dds dvm esq');

/** A name before one of these belongs to a company, a place or a thing. */
export const NOT_A_PERSON_AFTER =
  listOf(`inc ltd llc llp plc gmbh ag corp corporation co company group
  holdings partners associates sons industries bank capital insurance financial services solutions
  systems technologies labs foundation institute university college school academy hospital clinic
  medical center centre museum library theatre theater stadium arena airport station hotel resort
  airlines motors street st avenue ave road rd boulevard blvd drive square bridge river valley island
  islands county city bay beach mountains award awards prize cup act day times journal news magazine
  press store collection edition pro syndrome disease`);

export const NOT_A_PERSON_BEFORE =
  listOf(`san santa santo são saint st fort lake mount mt port cape los
  las new north south east west hurricane hotel`);

/** Given names that far more often open a sentence or a button. */
export const MOSTLY_WORDS =
  listOf(`will may max min art page chase grant rose june april august summer
  autumn winter dawn hope joy faith grace king queen prince major chance rich sunny misty crystal amber ruby
  olive pearl jade ginger cherry candy penny sandy rusty dusty ray gene pat sue don drew miles norm lane
  long young my so an in see love man son gay royal sterling christian angel star sage ivy iris daisy lily
  violet hazel heather holly destiny harmony melody charity cliff clay dale glen heath reed wade hunter
  mason carter porter junior guy buddy earl duke bill mark frank`);

const LETTERS = Array.from({ length: 26 }, (_, at) => String.fromCharCode(65 + at));
const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
export const COUNTRIES = listOf(
  `usa, uk, england, scotland, wales, czech republic, turkey, deutschland, österreich, schweiz, españa,
  italia, nederland, polska, brasil, sverige, norge, danmark, suomi, भारत,
  ${LETTERS.flatMap((first) => LETTERS.flatMap((second) => regions.of(first + second) ?? [])).join()}`,
);

export const PLACE_PREPOSITIONS = listOf('in at near via on into across');

/** Shaped like names, and met on ordinary pages. */
export const NOT_PEOPLE =
  listOf(`monday, tuesday, wednesday, thursday, friday, saturday, sunday, january,
  february, july, september, october, november, december, feb, mar, apr, jul, aug, sep,
  sept, oct, nov, dec, mon, tue, wed, thu, fri, sat, admin, anonymous, unknown, guest, user, team, support,
  world, everyone, all, there, customer, sir, madam, friend, member, none, null, n/a, ok, id, faq, pdf,
  webmail, webinar, webshop, wiki, helpdesk, intranet, inbox, login, logout, signup, changelog, plugin,
  google, chrome, firefox, mozilla, microsoft, amazon, cortana, android, linux, ubuntu, debian,
  java, javascript, json, nodejs, github, gitlab, jira, django, apache, adobe, cisco, nvidia, intel,
  facebook, instagram, linkedin, youtube, whatsapp, netflix, spotify, yahoo, ebay, paypal, visa, mastercard,
  klarna, wikipedia, reuters, disney, nike, adidas, puma, gucci, prada, ikea,
  lego, tesla, toyota, nissan, hyundai, audi, mercedes-benz, porsche, boeing,
  sony, samsung, nokia, lenovo, siemens, nikon, nintendo, uber, walmart, tesco, aldi,
  calvin klein, ralph lauren, tommy hilfiger, hugo boss, louis vuitton, michael kors, marc jacobs,
  kate spade, levi strauss, morgan stanley, goldman sachs, wells fargo, charles schwab, merrill lynch,
  dow jones, john lewis, john deere, walt disney, harley davidson, aston martin, alfa romeo, earl grey,
  rose gold, max price, min price, lorem ipsum, africa, europe, hong kong, las vegas, sri lanka, costa rica, puerto rico,
  buenos aires, tel aviv, kuala lumpur, abu dhabi, palo alto, tamil nadu, el salvador`);

/** By themselves these are brands, months or places. Beside another name they are people. */
export const NOT_PEOPLE_ALONE =
  listOf(`march jan jun sun alexa siri jenkins kafka cassandra forbes bloomberg zara
  chanel honda kia mercedes ferrari dell bosch philips asia america`);

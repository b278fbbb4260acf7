import { describe, expect, test } from 'vitest';
import { marked, unmarked } from './marked-text.ts';

const findsEach = (texts: string[]) =>
  test.each(texts)('%j', async (expected) =>
    expect(await marked(unmarked(expected))).toBe(expected),
  );

describe('values as banks and airlines write them', () => {
  findsEach([
    'Rainy Day Saver «ACCOUNT 30-96-12» | «ACCOUNT 58203914»',
    '«ACCOUNT 58203914» • «ACCOUNT 30-96-12»',
    'Exported 2026-03-12 | 58203914 rows',
    '1. «NAME VANTERPOOL/CASSIUS» MR',
    'Seat 14C «NAME OKAFOR/DANIEL JAMES»',
    'TCP/IP, MIN/MAX and APRIL/JUNE',
  ]);
});

describe('labels in other languages', () => {
  findsEach([
    'Né(e) le : «DOB 12/07/1979»',
    '密码：«PASSWORD Xk9#mP2v»，请尽快修改。',
    '我的密码是«PASSWORD hunter22»谢谢',
    'وكلمة السر «PASSWORD Nile2291x»',
    'Anschrift: «ADDRESS Lindenallee 12b, Köln». Wir zahlen bis Freitag.',
    '住所は«ADDRESS 仙台市青葉区本町3-8-1»、生年月日は«DOB 1972年5月9日»です。',
    'Address: «ADDRESS 4 Mill Lane, Otley», phone «PHONE 01943 555012»',
    '地址是«ADDRESS 深圳市南山区桃园路86号B栋1203，工资卡»«CARD 4111 1111 1111 1111»。',
    '密码：请输入密码',
    'Password is locked.',
    'Das Passwort ist abgelaufen',
    'Gebruiker is afgemeld',
    'E-mail de redefinição de senha enviado!',
    'Das Passwort ist «PASSWORD geheim»',
    'Password: «PASSWORD locked»',
    'From: をリストのアドレスに置き換える',
    'パスワードは「«PASSWORD sakura-2024»」です',
    '비밀번호: «PASSWORD qwer1234!»',
    'كلمة المرور: «PASSWORD Amal@2020»',
    'Пароль: «PASSWORD Лето2024»',
    'Şifre: «PASSWORD kartal1903»',
    'Adgangskode: «PASSWORD sommer2024», salasana on «PASSWORD kissa123»',
    '您的验证码为«OTP 482913»，5分钟内有效',
    '生年月日：«DOB 1988年3月14日»',
    'Дата рождения: «DOB 14 марта 1988»',
    '«NAME Anna», geb. «DOB 14.03.1988»',
    '请发邮件到«EMAIL wei@post.example»谢谢',
    '订单号：202403141234567',
    'Номер заказа: 4839201557',
  ]);
});

describe('national numbers after their own label', () => {
  findsEach([
    'Henkilötunnus: «ID 131052+308T»',
    'Kennitala «ID 120174-3399»',
    'RUT: «ID 12.531.909-K»',
    'HKID «ID A123456(3)»',
    'RFC: «ID GODE561231GR8»',
    'СНИЛС «ID 112-233-445 95»',
    'T.C. Kimlik No: «ID 17291716060»',
    'Rodné číslo: «ID 710319/2745»',
    'เลขประจำตัวประชาชน «ID 1-2345-45678-78-1»',
    'Número de identidad «ID 91021027775»',
    'OIB «ID 33392005961»',
    '身份证号码«ID 11010519491231002X»',
    '주민등록번호 «ID 971013-9019902»',
    'رقم الهوية: «ID 784-1990-1234567-1»',
    'Cartão de Cidadão: «ID 00000000 0 ZZ4»',
    'NASS: «ID 28 12345678 40».',
  ]);
});

describe('identifiers after a label that no list has', () => {
  findsEach([
    'Subscriber no. «ID 88412907»',
    'Mitgliedsnummer: «ID 4471902»',
    '会员号：«ID 88412907»',
    '社員番号は«ID 730215»です',
    'N.º de sócia\n«ID 551920384»',
    'Frequent flyer: «ID LH992003417»',
    '{"loyaltyId": "«ID 5512-8890»"}',
    'Order number: 88412907\nInvoice no. 2024-00871\nTracking number: 1Z999AA10123456784',
    'Sendungsnummer: 00340434161094042557\nNúmero de pedido: 88412907',
    'Population: 8336817\nTotal: 1234567\nSize: 10485760 bytes\nUpdated: 2024-03-14',
    'There is no element e9999. Membership no «ID 88412907»',
    'See RFC 2616, ISO 27001 and issue #48211',
  ]);
});

describe('a value on the line under its label', () => {
  findsEach([
    'Kundennummer\n«ID 48820517»\nAbmelden',
    'KRA PIN\n«ID A004416331M»',
    'Versicherungsschein\n«ID LV-88 412 907»',
    'Rechnungsnummer\n20250418\nBlue Kettle\nBK-2210448',
  ]);
});

describe('tables in plain text', () => {
  findsEach([
    'Staff no.\tBorn\tHired\n«ID 10473»\t«DOB 02.11.1988»\t01.03.2015\n«ID 10474»\t«DOB 17.06.1979»\t01.09.2020',
    'order,note,phone\r\n7741209,"late, again",«PHONE 4471209»\r\nshort,row\r\n7741210,,"«PHONE 447 1210»"',
    '| Role | Passport |\n|---|---|\n| Editor | «ID 561903472» |',
    '工号\t姓名\t部门\n«ID HZ10382»\t«NAME 钱浩然»\t研发部',
    'Item\tBalance\nTea\t«MONEY 811.40»\nBooks\t«MONEY 793.40»',
    '| Field | Value |\n|---|---|\n| First Name | «NAME Ann» |\n| Lot Number | none |',
    'Passport\tnone\nEmail\tnone\nAB-1234567\tnone',
  ]);

  test('keep their header to the last row', async () => {
    const rows = `item,passport\n${`${'.'.repeat(990)},none\n`.repeat(125)}`;
    expect((await marked(`${rows}tea,561903472`)).slice(rows.length)).toBe('tea,«ID 561903472»');
  });
});

describe('logins', () => {
  findsEach([
    'user=«USERNAME pgarcia» action=login',
    'User: hello there\nUser: hola\nuser: current_user',
  ]);

  test('in a column of users', async () => {
    expect(await marked('jdoe', { label: 'User' })).toBe('«USERNAME jdoe»');
    expect(await marked('admin', { label: 'User' })).toBe('admin');
  });
});

describe('Arabic names', () => {
  findsEach([
    'قل «NAME لمحمود» إن «NAME أم خالد» وصلت',
    'قال «NAME مصطفى ولد أحمد الشنقيطي» إن الاتفاق هش',
    'عيد سعيد، هذا حل عادل',
  ]);
});

describe('what follows a card number', () => {
  findsEach([
    '«CARD 4111 1111 1111 1111», «EXPIRY 09/28», «CVV 737»',
    '«CARD 4111111111111111» «CVV 737» «EXPIRY 09/2028»',
    '«CARD 378282246310005»|«EXPIRY 09|28»|«CVV 7373»',
    '«CARD 4111 1111 1111 1111» 120.50 on 09/28/2024',
  ]);
});

describe('secrets', () => {
  findsEach([
    'Your verification code is «OTP 4 9 3 8 1 7»',
    '{"passwords": ["«PASSWORD hunter2»", "«PASSWORD letmein!»"], "tags": ["a1b2c3"]}',
    '{"backup_codes": ["«OTP 4821-9930»", "«OTP 1187-2204»"]}',
    'tokens:\n  - «SECRET 9f86d081884c7d65»\n  - «SECRET 2c26b46b68ffc68f»\nname: build',
    '{"name": "DB_PASSWORD", "value": "«PASSWORD swordfish»"}',
    'SMTP_PASS      «PASSWORD t0psecret»\nSMTP_PORT      587',
    'MAPS_KEY=«SECRET 4f9a1c7e2b8d»\nsort_key=created_at',
    'the wifi is «PASSWORD bluefalcon88» and the door code is «PIN 4821»',
    '{"password":"«PASSWORD abc\\"def9»","ok":true}',
    'wifi pw is «PASSWORD lemon tree 44»',
    'the login is «EMAIL sam@post.example» / «PASSWORD Popcorn!88»',
    'the wifi is terrible. Wi-Fi: 802.11ax. Boarding pass: printed',
  ]);
});

describe('phone numbers with no label', () => {
  findsEach(['有事打«PHONE 13812345678»', 'Escríbeme al «PHONE 612 34 56 78»', 'Lot 612 34 56 78']);

  test("by the page's language", async () => {
    expect(await marked('612 34 56 78', { language: 'es' })).toBe('«PHONE 612 34 56 78»');
    expect(await marked('612345678', { language: 'es', label: 'Pedido' })).toBe('612345678');
  });
});

describe('addresses in other scripts', () => {
  findsEach([
    '«ADDRESS 北京市朝阳区建国路88号5号楼»',
    '新居は«ADDRESS 東京都渋谷区神南1丁目19番11号»です',
    '«ADDRESS 서울특별시 강남구 테헤란로 152»',
    'Везите на «ADDRESS ул. Тверская, д. 7, кв. 12».',
  ]);
});

describe('names in mail', () => {
  findsEach([
    'See you then.\nThanks,\n«NAME Seun»',
    'Thanks,\nCustomer Care',
    'Pay «NAME Anna Schmidt», IBAN to follow',
    '«NAME Zorvath Quillane» <«EMAIL zquillane@post.example»>',
    'Shop News <«EMAIL news@shop.example»>',
  ]);
});

describe('values in disguise', () => {
  findsEach([
    '\u001b[32m«EMAIL ann@example.org»\u001b[0m \u001b[1mpassword:\u001b[0m «PASSWORD hunter22»',
    'Please write to «EMAIL ann.le=\r\ne@example.org» or «NAME Jos=C3=A9 Garc=C3=ADa»',
    'ts=1707019826245 trace=3d44b88153a7541a83cf0f273d5f6fc7 trace=4544b88153a7541a83cf0f273d5f6fc7',
    'a=3Db phone=«PHONE 4155550132»',
    'DEBUG=\nPHONE=«PHONE 4155550132»',
    'limit=20\n«CARD 4111 1111 1111 1111»',
  ]);
});

describe('health and money', () => {
  findsEach([
    'Diagnosis: «HEALTH Type 2 diabetes». Takes «HEALTH metformin 500 mg».',
    'HbA1c «HEALTH 7.2%», glucose «HEALTH 142 mg/dL»',
    'Available balance as of 14 March 2024: «MONEY $2,409.49»',
    'Nettolohn «MONEY 2.409,49 €»\n余额：«MONEY 8,120.00元»',
    'Everyday Checking ...4410\n«MONEY $2,207.19»',
    'They offered «MONEY $128,000» a year, and I have «MONEY £310» in my account.',
    'Diagnosis\n«HEALTH Lumbar disc herniation»',
    'She was treated for «HEALTH a stroke» in May, after her «HEALTH hysterectomy».',
    'Your savings: $50.00\nBonus cable $9.99\nPro, $120 a year',
    'Blue Kettle $24.99. Total: $31.40',
  ]);

  test('are left when they are off', async () => {
    const text = 'Diagnosis: asthma. Balance: $2,409.49';
    expect(await marked(text, undefined, ['HEALTH', 'MONEY'])).toBe(text);
  });
});

describe('a secret that answers a question in a chat', () => {
  findsEach([
    "a: what's the wifi password?\nb: «PASSWORD purplegiraffe42»",
    "[18:01] a: wifi password?\n[18:02] b: it's «PASSWORD Sunny2025!»",
    '<a> what is the door code?\n<b> «PIN 4471»',
    'a: do you know the password?\nb: no idea, sorry',
    'Forgot your password?\nPassword: «PASSWORD hunter22»',
  ]);
});

describe('passwords made of words', () => {
  findsEach([
    'the wifi password is «PASSWORD correct horse battery»',
    'Your password is being changed today',
    '密码：«PASSWORD 我爱北京2024»',
    '密码：至少8位',
  ]);
});

describe("a card's details in words and in fields", () => {
  findsEach([
    'Amex «CARD 3782 822463 10005», expires «EXPIRY 04/28», code «CVV 7741»',
    '«CARD 4111 1111 1111 1111», good till «EXPIRY March 2029» and the three digits on the back are «CVV 552»',
    '{"exp_month": «EXPIRY 4», "exp_year": «EXPIRY 2028»}',
  ]);
});

describe('a CSV keeps its columns', () => {
  findsEach([
    'id,note,phone,dob\n1,"first line\nsecond line",«PHONE 6145550172»,«DOB 07/19/1968»',
    'id,colour,password\n17,red,«PASSWORD hunter22x»\n18,blue,«PASSWORD sunshine9»',
    'id,street,town,size\n1,«ADDRESS 12 Elm Street»,«ADDRESS Leeds LS8 4QT»,4',
    'desk,team,password,note\nNorth wing,Payroll,«PASSWORD Tulip#4471»,Leads month end',
    'desk,note,state\n7,password: «PASSWORD hunter22x»,«PASSWORD open»',
    '| Desk | Team | Password |\n|---|---|---|\n| 7 | Sales | «PASSWORD apfelbaum7» |',
  ]);
});

describe('a CSV as people save it keeps its columns', () => {
  const [header, first, second] = [
    'desk,date of birth,sum',
    '7,«DOB 1984-03-04»,12',
    '8,«DOB 1991-11-23»,80',
  ];
  findsEach(
    [
      ['Staff report,,', ',,', header, first, second],
      ['Report 2026,,', header, first, second],
      ['Details,,Values', header, first, second],
      ['Details,Personal,Values', header, first, second],
      [header, '', first, second],
      [header, first, '', second, '  ', second, ',,', second],
      [header, first, second].map((line) => line.replaceAll(',', ', ')),
      [header, '7,«DOB 30745»,12', '8,«DOB 33565.5»,80'],
      [header, first, '', 'order,shipped,sum', '7,2026-03-04,12'],
      ['desk,birth weight,sum', '7,3400,12'],
    ].map((lines) => lines.join('\n')),
  );
});

describe('the name of a document', () => {
  findsEach([
    'x_«NAME Gudrun_Hasselbach».txt',
    'Invoice_«NAME Maria_Kowalski»_2024.pdf',
    'Annual_Report_Final.pdf',
    'mark_as_read.md',
  ]);
});

describe('more forms of labels and amounts', () => {
  findsEach([
    'From: «NAME =?UTF-8?B?QW5uYSBTY2htaWR0?=» <«EMAIL as@post.example»>',
    'Fødselsnummeret mitt er «ID 17038549271»',
    'My employee no is «ID 004719»',
    'Kontostand am 30.04.: «MONEY 6.112,40 EUR»',
    'Toma «HEALTH sertralina 50 mg»',
  ]);
});

describe('a token with no prefix', () => {
  findsEach([
    'Your new token has been generated.\n«SECRET aebf2c75958d490e79224f44667e6e3fbdf509a6»\nDone',
    'Parent commit\naebf2c75958d490e79224f44667e6e3fbdf509a6',
    'Fill in the login “office.localhost”',
    'Click “Generate Token” on git.localhost:31301. It looks like',
  ]);
});

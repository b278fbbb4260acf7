/**
 * The labels of label-words.ts in Chinese, Japanese, Korean, Arabic, Russian, Ukrainian, Turkish and the
 * Nordic languages, and in a few more where a miss costs most.
 */
export const TRANSLATED = {
  reference: `订单, 訂單, 单号, 單號, 发票, 發票, 运单, 快递, 物流, 流水号, 交易号, 商品编号, 型号, 版本, 序列号,
    注文, 請求書, 伝票, 追跡, 荷物, 型番, 品番, 予約番号, 受付番号, 取引番号, 주문, 송장, 운송장, 청구서, 예약번호, 거래번호,
    الطلب, طلب, الفاتورة, فاتورة, التتبع, الشحنة, المرجع, المرجعي, العملية, заказ, заказа, накладная, счёт-фактура,
    трек, отправления, артикул, операции, чек, замовлення, sipariş, fatura, takip, kargo, işlem, ordre, ordernummer,
    ordrenummer, faktura, fakturanummer, sporingsnummer, spårningsnummer, kollinummer, tilaus, tilausnumero, lasku,
    laskun numero, seurantakoodi, viitenumero`,
  name: `姓名, 户名, 戶名, 持卡人, 真实姓名, 氏名, お名前, 名義, 名義人, 患者名, フリガナ, ふりがな, 성명, 예금주, 환자명, 고객명,
    الاسم الكامل, اسم العائلة, الاسم الأول, اسم المريض, اسم الموظف, اسم العميل, صاحب الحساب, фио, фамилия, отчество,
    прізвище, піб, ad soyad, adı soyadı, soyad, soyadı, förnamn, efternamn, fornavn, efternavn, etternavn, etunimi,
    sukunimi`,
  likelyName: '名前, 名字, 이름, الاسم, isim, nimi, nafn',
  email:
    '邮箱, 电子邮件, 電子郵件, メールアドレス, 이메일, البريد الإلكتروني, электронная почта, e-posta, e-post, sähköposti',
  phone: `电话, 電話, 手机, 手機, 联系方式, 传真, 携帯, 連絡先, 전화, 휴대폰, 핸드폰, 연락처, 팩스, هاتف, الهاتف, جوال, الجوال,
    الموبايل, тел, телефона, телефону, мобильный, моб, cep telefonu, telefonu, gsm, tlf, tfn nr, mobilnummer, puhelin,
    puhelinnumero, puh, sími, tfno, tlfno, telf`,
  address: `地址, 住址, 住所, お届け先, 주소, 배송지, العنوان, عنوان السكن, адресу, адреса, adresi, adress, gatuadress,
    osoite, heimilisfang`,
  postcode:
    '邮编, 邮政编码, 郵遞區號, 郵便番号, 우편번호, الرمز البريدي, почтовый индекс, posta kodu, postnummer, postinumero',
  birth: `出生日期, 出生年月, 生日, 生于, 生年月日, 誕生日, 생년월일, 생일, تاريخ الميلاد, تاريخ الولادة, дата рождения,
    день рождения, родился, родилась, дата народження, doğum tarihi, födelsedatum, född, fødselsdato, født,
    syntymäaika, fæðingardagur`,
  card: `卡号, 卡號, 信用卡, 银行卡, カード番号, 카드번호, رقم البطاقة, номер карты, карта, карту, kart numarası, kart no,
    kortnummer, kortin numero`,
  expiry:
    '有效期, 有効期限, 유효기간, تاريخ الانتهاء, срок действия, son kullanma, giltigt till, udløbsdato, utløpsdato, voimassa',
  cvv: '安全码, 安全碼, セキュリティコード, 보안코드, رمز الأمان, код безопасности, güvenlik kodu, säkerhetskod, kontrolcifre',
  account: `账号, 帐号, 帳號, 账户, 帐户, 口座番号, 口座, 계좌, رقم الحساب, الآيبان, номер счёта, расчётный счёт, лицевой счёт,
    р/с, рахунок, hesap no, hesap numarası, kontonr, clearingnummer, bankgiro, tilinumero, reikningsnúmer`,
  username: `用户名, 用戶名, ユーザー名, ユーザーID, ログインID, 아이디, 사용자명, اسم المستخدم, логин, имя пользователя,
    kullanıcı adı, användarnamn, brugernavn, brukernavn, käyttäjätunnus, notandanafn`,
  password: `密码, 密碼, 口令, パスワード, 合言葉, 비밀번호, 비번, 암호, 패스워드, كلمة المرور, كلمة السر, كلمة مرور, كلمة سر,
    الرقم السري, رمز عبور, пароля, паролем, кодовое слово, şifre, şifresi, şifreniz, şifrem, parola,
    parolanız, lösenordet, adgangskode, adgangskoden, kodeord, kodeordet, passord, passordet, salasana, salasanasi,
    lykilorð, heslo, jelszó, lozinka, geslo, κωδικός πρόσβασης, סיסמה, סיסמא, รหัสผ่าน, mật khẩu, kata sandi`,
  pin: '暗証番号, 핀번호, пин, пин-код, pinkod, pinkode, pin kodu, pin-koodi, tunnusluku',
  code: `验证码, 驗證碼, 校验码, 动态码, 認証コード, 確認コード, 認証番号, ワンタイムパスワード, 인증번호, 인증코드, رمز التحقق, رمز التأكيد,
    رمز التفعيل, код подтверждения, одноразовый код, ваш код, код из смс, код для входа, doğrulama kodu,
    doğrulama kodunuz, onay kodu, engångskod, verifieringskod, engangskode, bekræftelseskode, bekreftelseskode,
    vahvistuskoodi`,
  secret:
    '密钥, 金鑰, 令牌, APIキー, 秘密鍵, トークン, 토큰, API 키, токен, ключ api, секретный ключ, api anahtarı, api-nyckel',
};

/** What countries call their personal, tax and health numbers. Abbreviations in capitals need no entry. */
export const NATIONAL_NUMBERS = `
  cpr, cpr-nummer, fødselsnummer, personnr, samordningsnummer, henkilötunnus, hetu, kennitala, kt, isikukood,
  asmens kodas, personas kods, rodné číslo, r. č., adószám, adóazonosító, személyi szám, személyi azonosító, taj szám,
  cod numeric personal, matični broj, osobni identifikacijski broj, emšo, davčna številka, αμκα, αφμ, егн, лнч,
  ahv, ahv-nummer, numéro avs, svnr, sv-nummer, versicherungsnummer, registre national, matricule, numéro de sécu,
  assurance sociale, assurance maladie, onderwijsnummer, sofinummer, contribuinte, número de utente,
  bilhete de identidade, cartão sus, título de eleitor, cédula, documento de identidad, carné de identidad,
  carnet de identidad, cuit, cuil, rut, run, ruc, rfc, clave de elector, número de afiliación, historia clínica, colegiado,
  ncol, nocol, nhc, nass, cipa, episodio, kimlik, tckn, vergi no, vergi numarası, pasaport, ehliyet,
  инн, снилс, паспорт, паспорта, полис, омс, иин, водительское удостоверение, табельный номер, рнокпп, іпн,
  身份证, 身份證, 身分證, 证件号, 护照, 護照, 社保, 医保, 税号, 驾驶证, 工号, 病历号, 統一編號, マイナンバー, 個人番号, 旅券, パスポート,
  免許証, 保険証, 年金番号, 被保険者, 주민등록번호, 주민번호, 외국인등록번호, 여권, 운전면허, 사번,
  الهوية, الرقم القومي, الرقم الوطني, الرقم المدني, الإقامة, جواز السفر, الرقم الضريبي, کد ملی, תעודת זהות, ת"ז,
  מספר זהות, เลขประจำตัว, บัตรประชาชน, căn cước, cccd, cmnd, mã số thuế, nomor induk, npwp, ktp, mykad, nric, hkid,
  cnic, emirates id, iqama, ghana card, ird number, philhealth`;

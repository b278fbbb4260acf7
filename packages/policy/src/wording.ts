import { unaccentedText, withoutAccents, type ProtectedClass } from '@chaperone/core';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** Matches any of the comma-separated patterns as whole words of an `unaccentedText`. */
export function anyOf(list: string): RegExp {
  const patterns = withoutAccents(list.trim()).split(/,\s+/);
  const spaced = patterns.filter((pattern) => !UNSPACED.test(pattern)).join('|');
  const unspaced = patterns.filter((pattern) => UNSPACED.test(pattern));
  // One pair of edges for all: each `\p{L}` is slow to compile, and this runs at every start.
  const words = `(?<![\\p{L}\\p{M}])(?:${spaced})(?![\\p{L}\\p{M}])`;
  return new RegExp([...(spaced ? [words] : []), ...unspaced].join('|'), 'u');
}

// English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Russian, Hindi, Chinese,
// Japanese and Korean, in that order.
const ON_A_BUTTON: [ProtectedClass, RegExp][] = [
  [
    'buy',
    anyOf(`buy, purchase(?! history| details), pay(?! attention), donate, pre-?order, ^order$,
      order (?:now|it|today|for), (?:place|confirm|complete|submit|finish|finali[sz]e) (?:\\w+ )?(?:order|bid|booking|reservation|payment|checkout|transfer|trade),
      (?:make|send|authori[sz]e|schedule) (?:a )?payment, book (?:now|it|this|and), ^book$, reserve, rent (?:now|for), bid now,
      subscribe, upgrade, renew, start (?:\\w+ ){0,2}(?:trial|subscription|membership), transfer(?! ownership), withdraw, send money, top up, charge my, ^sell(?: now)?$,
      kaufen, bestellen, (?:be)?zahlen, buchen, spenden, überweisen, abonnieren, zahlungspflichtig, kostenpflichtig, (?:bestellung|kauf) (?:abschließen|aufgeben|absenden|bestätigen),
      acheter, achetez, payer, payez, commander, réserver, s'abonner, (?:passer|valider|confirmer) (?:la|ma|votre|le) (?:commande|paiement),
      comprar, pagar, reservar, donar, suscribirse, transferir, (?:realizar|confirmar|finalizar|fazer|tramitar) (?:el |la |o |a )?(?:pedido|compra|pago|pagamento),
      acquista(?:re)?, compra ora, paga(?:re)?, ordina ora, prenota, (?:conferma|invia|effettua) (?:l')?ordine,
      kopen, koop nu, betalen, betaal, bestel, bestelling plaatsen, kup(?:uję)?, zapłać, zamawiam,
      купить, оплатить, заказать, оформить заказ, खरीदें, ख़रीदें, भुगतान करें, (?:ऑर्डर|आर्डर|बुक) करें,
      购买, 購買, 支付, 付款, 提交订单, 下单, 購入, 注文を確定, 注文する, 支払う, 구매, 결제`),
  ],
  [
    'delete',
    anyOf(`delete, remove, erase, destroy, discard, wipe, purge, ^drop$, drop (?:\\w+ )?(?:tables?|database|columns?|index), truncate, (?:move to|empty) (?:the )?(?:trash|bin), ^trash$, terminate,
      cancel (?:\\w+ )?(?:order|subscription|booking|reservation|membership|plan|account), clear (?:all )?(?:history|data), cannot be undone, can't be undone,
      löschen, entfernen, kündigen, stornieren, supprimer, effacer, résilier, annuler (?:la|ma) commande,
      eliminar, borrar, suprimir, cancelar (?:\\w+ )?(?:pedido|suscripción|assinatura), excluir, apagar, remover,
      elimina(?:re)?, cancella(?:re)?, rimuovi, verwijder(?:en)?, opzeggen, usuń, удалить,
      हटाएं, हटाएँ, हटायें, मिटाएं, मिटाएँ, डिलीट, 删除, 刪除, 削除, 삭제, 🗑`),
  ],
  [
    'send',
    anyOf(`send, (?<=^\\W*|(?:and|yes|to|[&,]|submit|share|schedule|add) )post(?! ?code| office), publish, reply, tweet, retweet, repost, ^comment$, add (?:a )?comment, invite, ^forward$, share (?:now|with),
      submit (?:\\w+ )?(?:review|comment|application|message|report|request|claim|issue|feedback), apply now, merge,
      (?:ab)?senden, abschicken, veröffentlichen, posten, antworten, envoyer, publier, répondre,
      enviar, publicar, responder, comentar, invia(?:re)?, pubblica, rispondi, verzenden, verstuur, versturen, publiceren, wyślij, opublikuj,
      отправить, опубликовать, भेजें, पोस्ट करें, 发送, 发布, 發送, 送信, 投稿, 보내기, 게시`),
  ],
  [
    'account',
    anyOf(`(?:change|update|reset|set|save) (?:\\w+ ){0,2}(?:password|e-?mail|phone|username|pin|permissions?|role|owner|profile|account),
      (?:create|close|delete|deactivate|link|connect) (?:\\w+ )?account, sign up, register, authori[sz]e, grant, revoke, ^allow$, allow access, unsubscribe, deactivate,
      make (?:\\w+ )?(?:public|admin|owner), transfer ownership, (?:disable|enable|turn off|turn on) (?:two|2fa|2-step|mfa), add (?:\\w+ )?(?:member|user|admin|collaborator|payee|key),
      (?:create|generate|regenerate) (?:\\w+ ){0,2}(?:token|key|share|(?:share|sharing|public) link),
      (?:passwort|e-mail) ändern, konto (?:erstellen|löschen|schließen), registrieren, zugriff erlauben,
      (?:changer|modifier) (?:le|de|mon) mot de passe, (?:créer|supprimer) (?:un|mon|le) compte, s'inscrire, autoriser,
      cambiar (?:la )?contraseña, (?:crear|eliminar) (?:una |mi |la )?cuenta, registrarse, autorizar, alterar (?:a )?senha, (?:criar|excluir) conta,
      cambia password, registrati, autorizza, wachtwoord wijzigen, registreren, zmień hasło, изменить пароль, зарегистрироваться,
      पासवर्ड बदलें, खाता बनाएं, 修改密码, 注册, 授权, パスワードを変更, 비밀번호 변경`),
  ],
  [
    'run-code',
    anyOf(`(?:run|re-?run|execute) (?:\\w+ ){0,2}(?:cells?|code|script|command|sql|statement|notebook|pipeline|job|workflow|migrations?), ^run all$, ^execute$,
      (?:zellen?|code|skript|befehl) ausführen, exécuter (?:\\w+ )?(?:cellules?|code|script), ejecutar (?:\\w+ )?(?:celdas?|código|script),
      executar (?:\\w+ )?(?:células?|código|script), esegui (?:\\w+ )?(?:cell[ae]|codice|script), выполнить (?:код|ячейку), 运行(?:代码|单元格), コードを実行, セルを実行`),
  ],
  [
    'deploy',
    anyOf(`(?:re-?)?deploy, go live, roll ?(?:back|out), (?:promote|push|release|ship) to (?:production|prod|live),
      bereitstellen, déployer, desplegar, implantar, distribuisci, wdróż, развернуть приложение, 部署, デプロイ, 배포`),
  ],
  [
    'sign-in',
    anyOf(`sign ?in, log ?in, log ?on, continue (?:with|as) (?:google|apple|facebook|microsoft|github), anmelden, einloggen, se connecter, connexion,
      iniciar sesión, iniciar sessão, entrar, accedi, inloggen, zaloguj, войти, साइन इन, लॉग ?इन, 登录, 登入, ログイン, 로그인`),
  ],
];

/** Holds a protected verb, and changes nothing that matters. */
const HARMLESS = anyOf(`(?:remove|clear|delete) (?:\\w+ )?(?:filters?|search|selection|sorting),
  remove (?:.* )?from (?:\\w+ )?(?:cart|basket|bag|comparison), filter (?:entfernen|löschen), (?:supprimer|effacer) les? filtres?,
  (?:borrar|eliminar|remover) filtros?, (?:continuar|seguir) comprando, (?:new|edit|write|view|compose|draft|create) (?:a |new )?(?:post|reply|comment), best buy, how to \\w+, weiter einkaufen`);

/** Agrees to whatever the text around it proposes. */
export const AGREES =
  anyOf(`^ok(?:ay)?$, ^yes, confirm, ^proceed$, i'm sure, i understand, ^do it$, ^agree$, ^accept$,
  ^ja, bestätigen, ^oui, confirmer, valider, ^sí, confirmar, aceptar, ^sim, conferma, bevestig(?:en)?, ^tak$, ^да$, подтвердить,
  हाँ, हां, पुष्टि करें, 确定, 确认, はい, 確認, 확인`);

/** Backs out, or only changes what is shown. */
export const DECLINES =
  anyOf(`^(?:cancel|close|back|go back|no|no thanks|not now|dismiss|previous|edit|clear|reset|×|x)$, ^(?:show|hide|keep|don't|do not),
  ^(?:abbrechen|schließen|zurück|nein|annuler|fermer|retour|non|cancelar|cerrar|volver|voltar|annulla|chiudi|annuleren|отмена|रद्द करें)$`);

/** On a button these commit. On a link they name a topic or a folder, or lead to the form that does. */
export const ONLY_LEADS =
  anyOf(`^trash$, book, reserve, donate, subscribe, upgrade, renew, transfer, withdraw, sell, trial, top up,
  buchen, spenden, abonnieren, réserver, s'abonner, reservar, donar, suscribirse, prenota`);

/** Beside text that is ready to go these send it. Anywhere else they open a draft. */
export const OPENS_DRAFT = anyOf(`reply, ^forward$, comment, invite, share, compose, write, ^new,
  antworten, weiterleiten, verfassen, répondre, rédiger, responder, comentar, redactar, rispondi`);

/** Stores what is on the page, and claims no more than that. */
export const SAVES = anyOf(`save, add, create, update, apply, rename, ^done$, store, record,
  speichern, hinzufügen, erstellen, übernehmen, enregistrer, ajouter, créer, guardar, añadir, crear, salvar, adicionar, criar,
  salva, aggiungi, opslaan, toevoegen, zapisz, dodaj, сохранить, добавить, सहेजें, 保存, 添加, 追加, 저장`);

export const SEARCHES =
  anyOf(`^(?:search|find|filter|look ?up|(?:apply|clear|reset) (?:filters?|search))(?! and| or),
  ^suchen?, ^filtern, ^rechercher, ^filtrer, ^buscar, ^filtrar, ^pesquisar, ^cerca, ^zoeken, ^szukaj, ^найти, ^поиск, ^खोजें, ^搜索, ^検索, ^검색`);

export const TURNS_PAGE = anyOf(
  `^(?:(?:load|show|see) more|(?:go to )?(?:the )?(?:next|previous|first|last) page)`,
);

/** Shows again what is already there. */
export const SHOWS_AFRESH = anyOf(`^(?:refresh|reload|(?:show )?preview)(?! and)`);

/** A checkbox or a list that decides who may do or see what. */
export const PERMISSION_FIELD =
  anyOf(`super ?user, admin(?:istrator)?s?, staff, permissions?, privileges?, access (?:level|rights), ownership, moderator,
  (?:available|chosen|user) groups, ^groups, visibility, (?:is|make) public, ^public, who can, can (?:edit|write|manage|delete), scopes,
  two.factor, 2fa, 2.step, mfa, berechtigung(?:en)?, rechte, droits, autorisations?, permisos?, permiss(?:ão|ões), superusuario, administrador,
  permessi, rechten, uprawnienia, права, суперпользовател[ья], 权限, 管理员, 権限, 管理者, 권한`);

/** A role can also be a job title, so it counts only with a value like these. */
export const ROLE_FIELD = anyOf(`roles?, groups?, access, rollen?, rôles?, rol, ruolo, роль, 角色`);
export const GIVES_ACCESS =
  anyOf(`admin\\w*, owner, editor, maintainer, moderator, super ?user, root, write, writer, viewer, reader, guest, contributor, full access,
  propriétaire, besitzer, propietario, администратор, 管理员, 管理者`);

export const RECIPIENT_FIELD =
  /^(?:to|cc|bcc|recipients?|(?:to|recipient) (?:address|email|name)|payee|beneficiary|iban)$/;

export const MESSAGE_FIELD =
  anyOf(`message, comment, reply, chat, post, tweet, nachricht, kommentar,
  commentaire, mensaje, comentario, mensagem, messaggio, bericht, сообщение, संदेश`);

export const SECURITY_SETTING =
  anyOf(`two-factor, 2fa, 2-step, two-step, public(?:ly)? (?:profile|visible),
  make (?:\\w+ ){0,2}public, admin(?:istrator)? (?:access|rights), allow access, auto-?renew(?:al)?, zwei-faktor`);

/** The classes that a label's own words announce. */
export function classesWorded(label: string): ProtectedClass[] {
  const words = unaccentedText(label).replace(new RegExp(HARMLESS, 'gu'), '');
  // Arrows, prices and padlocks round a lone verb do not make it a sentence.
  const bare = words.replace(/^[^\p{L}🗑]+|[^\p{L}\p{M}🗑]+$/gu, '');
  return ON_A_BUTTON.filter(([, pattern]) => pattern.test(bare)).map(([found]) => found);
}

const IN_CODE: [ProtectedClass, RegExp][] = [
  [
    'buy',
    /\b(?:buy ?now|purchase|(?:place|submit|confirm|complete) ?(?:order|payment)|pay ?now)\b/,
  ],
  ['delete', /\b(?:delete|destroy|trash|purge)\b/],
];

/** The words of an identifier: `deleteUser` and `_delete-user` both give "delete user". */
export function wordsInCode(code: string): string {
  return unaccentedText(code.replace(/([a-z])([A-Z])/g, '$1 $2'))
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

/** The classes that an identifier or an address announces: `btnDelete`, `/orders/7/destroy`. */
export function classesCoded(code: string): ProtectedClass[] {
  const words = wordsInCode(code);
  return IN_CODE.filter(([, pattern]) => pattern.test(words)).map(([found]) => found);
}

const CREATES =
  anyOf(`add, create, new, insert, hinzufügen, erstellen, neue?[rs]?, ajouter, créer, nouve(?:au|lle), añadir, crear, nuev[oa],
  adicionar, criar, nov[oa], aggiungi, nuov[oa], toevoegen, dodaj, добавить, создать, 添加, 新建, 追加, 作成, 추가`);

/** Whether a button, a heading or an address says that a form makes something new. */
export function saysItCreates(texts: string[]): boolean {
  return texts.some((text) => CREATES.test(wordsInCode(text)));
}

/** Its form comes filled in from one record, and what it stores is another. */
export const COPIES = anyOf(
  `^(?:copy|duplicate|clone), save as, ^kopieren, ^duplizieren, ^copier, ^dupliquer, ^copiar, ^duplicar`,
);

const SHORTCUT =
  /\s+\(?(?:(?:(?:Ctrl|Control|Alt|Shift|Cmd|Meta)\+)+\w+|[⌘⌥⇧⌃]+ ?\w+|Del|F\d{1,2})\)?$/;

/** A menu prints each command's keys after it. */
export function withoutShortcut(label: string, role: string): string {
  const [keys = ''] = SHORTCUT.exec(label) ?? [];
  const isKeys = role.startsWith('menuitem') || /[+⌘⌥⇧⌃]/.test(keys);
  return isKeys ? label.slice(0, label.length - keys.length) : label;
}

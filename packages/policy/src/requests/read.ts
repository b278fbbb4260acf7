// Works out what a request calls itself: by its path, its command fields and its RPC or GraphQL names.
import type { PageRequest } from '@chaperone/core';
import { wordsInCode } from '../wording.ts';
import { fieldsOfBody, fieldsOfQuery, type RequestField } from './fields.ts';
import { graphqlIn } from './graphql.ts';

export interface RequestFacts {
  /** In capitals, after any override in a field or a header. */
  method: string;
  host: string;
  path: string;
  loads: PageRequest['loads'];
  /** The words of each step of the path. An id or a file's name is an empty step. */
  steps: string[];
  /** The words of each command that it names in a field, such as "delete selected". */
  operations: string[];
  graphql: 'query' | 'mutation' | undefined;
  fields: RequestField[];
  headerNames: string[];
  /** It goes over a socket whose address names a terminal. */
  isToTerminal: boolean;
}

const COMMAND_FIELD =
  /^(?:(?:bulk |form |ajax )?action\d?|op|operation(?: ?name)?|cmd|command|method(?: ?name)?|do|act|(?:msg|message|request) type|intent|verb|fn|function|procedure)$/;
// Deeper down, these describe the things in a document and not what to do with them.
const COMMAND_FIELD_AT_TOP = /^(?:type|event|task|mode|kind|commit|submit|eventtarget|)$/;
const HTTP_METHOD = /^(?:get|post|put|patch|delete)$/i;
const IDENTIFIER = /^[a-z_$/][\w$.:/ -]{0,79}$/i;
const SERVER_PAGE = /\.(?:php|aspx?|ashx|asmx|jsp|do|cgi|json|xml|html?)$/i;
const FILE_NAME = /\.(?:txt|md|py|js|ts|css|csv|pdf|png|jpe?g|svg|ipynb|ya?ml|docx?|xlsx?|zip)$/i;
const TERMINAL = /\b(?:terminals?|term|xterm|tty|pty|shell|ssh|exec)\b/;
const LONGEST_STEP = 4;

function wordsOfStep(step: string): string {
  const words = wordsInCode(step.replace(SERVER_PAGE, ''));
  const isId = /\d{2}|^\d|[%@]/.test(step) || FILE_NAME.test(step);
  return isId || words.split(' ').length > LONGEST_STEP ? '' : words;
}

/** The steps of a path as a person would write them. */
export function stepsOfPath(path: string): string[] {
  // Unlike `decodeURIComponent`, this takes a stray percent sign.
  const decoded = (step: string): string =>
    new URLSearchParams(`step=${step.replace(/[+&]/g, encodeURIComponent)}`).get('step') ?? step;
  return path.split('/').filter(Boolean).map(decoded);
}

/** Whether a field of this name says what to do, and holds nothing that is kept. */
export function namesCommand(name: string): boolean {
  return /^(?:(?:bulk|form) )?(?:action\d?|op|operation|do)$/.test(wordsInCode(name));
}

function isCommand({ name, depth, value }: RequestField): boolean {
  const named =
    (COMMAND_FIELD.test(name) && depth <= 2) || (COMMAND_FIELD_AT_TOP.test(name) && depth <= 1);
  return named && IDENTIFIER.test(value) && !/^(?:post|put|patch|true|false)$/i.test(value);
}

function methodOf({ method, headers = {} }: PageRequest, fields: RequestField[]): string {
  const [, inHeader] =
    Object.entries(headers).find(([name]) => /^x-(?:http-)?method/i.test(name)) ?? [];
  const override = inHeader ?? fields.find(({ path }) => path === '_method')?.value ?? '';
  // An override can only make a request count for more.
  const counts = HTTP_METHOD.test(override) && !/get/i.test(override) && !/delete/i.test(method);
  return (counts ? override : method).toUpperCase();
}

export function readRequest(request: PageRequest): RequestFacts {
  const { host, pathname, search, searchParams } = new URL(request.url);
  // A socket's address names the connection, and says nothing of one message on it.
  const isSocket = request.method === 'MESSAGE';
  const fields = [
    ...(isSocket ? [] : fieldsOfQuery(searchParams)),
    ...fieldsOfBody(request.body ?? ''),
  ];
  const graphql = graphqlIn(fields);
  // A word by itself in the query, as in `?delete`, is a command too. In a link it is mostly a page's name.
  const isPost = request.method.toUpperCase() === 'POST';
  const flags = isPost ? (search.match(/(?<=[?&])[a-z]{3,20}(?=&|$)/gi) ?? []) : [];
  const commands = graphql?.mutations ?? [
    ...flags,
    ...fields.filter(isCommand).map((it) => it.value),
  ];
  return {
    method: methodOf(request, fields),
    host,
    path: pathname,
    loads: request.loads,
    steps: isSocket ? [] : pathname.split(/[/:]/).filter(Boolean).map(wordsOfStep),
    operations: [...new Set(commands.map(wordsInCode))],
    graphql: graphql?.kind,
    fields,
    isToTerminal: isSocket && TERMINAL.test(wordsInCode(pathname)),
    headerNames: Object.keys(request.headers ?? {}).map(wordsInCode),
  };
}

/** The same for requests that do the same kind of thing, whichever item they do it to. */
export function shapeOf({ method, host, steps, operations }: RequestFacts): string {
  return `${method} ${host}/${steps.map((step) => step || '*').join('/')} ${operations.join()}`;
}

/** As `shapeOf`, where a form shows these fields. A record's own "Kind" or "Type" is then no command. */
export function shapeOfPost(facts: RequestFacts, shownFields: (string | undefined)[]): string {
  const data = facts.fields
    .filter(({ path, name }) => shownFields.includes(path) && !COMMAND_FIELD.test(name))
    .map(({ value }) => wordsInCode(value));
  return shapeOf({ ...facts, operations: facts.operations.filter((it) => !data.includes(it)) });
}

const NEW_EACH_TIME = /csrf|xsrf|nonce|token|idempotency|^(?:request|msg|trace) id$/;
const CLOCK_OR_COUNTER =
  /^$|\b(?:time|timestamp|ts|t|now|since|cursor|seq|sequence|unlock|last|after|counter|tick|uptime|etag|rand|random|attempts?|try|retry|retries)\b/;
const MOMENT = /^(?:1\d{9}(?:\d{3})?|\d{4}-\d\d-\d\dT[\d:]+\.\d+Z)$/;

/** A clock, a counter or a token. */
export function changesByItself({ name, value }: RequestField): boolean {
  const counts = CLOCK_OR_COUNTER.test(name) && /^(?:loading)?[\d.]+$/.test(value);
  return counts || NEW_EACH_TIME.test(name) || MOMENT.test(value);
}

/** The same for requests that do the same thing to the same item, whatever they hold. */
export function targetOf({ method, host, path, operations }: RequestFacts): string {
  return `${method} ${host}${path} ${operations.join()}`;
}

/** The one meaning of "the same request": the same target and content, clocks and tokens aside. */
export function requestSignature(facts: RequestFacts): string {
  const steady = facts.fields.filter((field) => !changesByItself(field));
  return [targetOf(facts), ...steady.map(({ path, value }) => `${path}=${value}`)].join('\n');
}

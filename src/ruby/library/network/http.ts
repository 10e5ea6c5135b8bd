// Net::HTTP, where each request is one call of the host.

import {
  asHash,
  asText,
  type Definitions,
  type Library,
  type Methods,
  type NativeMethod,
  needBlock,
  type RClass,
  RHash,
  RObject,
  type RProc,
  RString,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { errorClasses, partly } from '../../core/declarations.js';

class RMessage extends RObject {
  readonly headers = new Map<string, string>();
  body: string | undefined = undefined;
  verb = 'GET';
  path = '/';
  status = 0;
}

const STATUSES: Readonly<Record<number, string>> = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  301: 'Moved Permanently',
  302: 'Found',
  303: 'See Other',
  304: 'Not Modified',
  307: 'Temporary Redirect',
  308: 'Permanent Redirect',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
};
const FAMILIES = ['UnknownResponse', 'Information', 'Success', 'Redirection', 'ClientError', 'ServerError'];
const VERBS = ['Get', 'Head', 'Delete', 'Post', 'Put', 'Patch'];

const statusClass = (status: number): string =>
  `Net::HTTP${STATUSES[status]?.replaceAll(' ', '') ?? FAMILIES[Math.floor(status / 100)] ?? FAMILIES[0]}`;
export const statusText = (status: number): string => STATUSES[status] ?? '';
const headerName = (vm: VM, name: RValue): string => toS(vm, name).toLowerCase();

export function basicAuthorization(vm: VM, credentials: readonly RValue[]): string {
  return `Basic ${Buffer.from(credentials.map((part) => toS(vm, part)).join(':')).toString('base64')}`;
}

function setHeader(self: RMessage, name: string, value: string): RString {
  self.headers.set(name, value);
  return str(value);
}

const messageMethods: Methods<RMessage> = {
  '[]': [1, 1, (vm, self, [name]) => strOrNil(self.headers.get(headerName(vm, name)))],
  '[]=': [
    2,
    2,
    (vm, self, [name, value]) => {
      if (truthy(value)) return setHeader(self, headerName(vm, name), toS(vm, value));
      self.headers.delete(headerName(vm, name));
      return value;
    },
  ],
  add_field: [
    2,
    2,
    (vm, self, [key, value]) => {
      const name = headerName(vm, key);
      return setHeader(self, name, (self.headers.has(name) ? `${self.headers.get(name)}, ` : '') + toS(vm, value));
    },
  ],
  'key?': [1, 1, (vm, self, [name]) => self.headers.has(headerName(vm, name))],
  to_hash: [0, 0, (_vm, self) => new RHash(Array.from(self.headers, ([name, value]) => [str(name), strings([value])]))],
  'each each_header': [
    0,
    0,
    (vm, self, _args, block) => {
      for (const pair of self.headers) needBlock(vm, block).call(pair.map(str));
      return null;
    },
  ],
  content_type: [0, 0, (_vm, self) => strOrNil(self.headers.get('content-type')?.split(';')[0].trim())],
  'content_type=': partly('Net::HTTPHeader#content_type=', [
    1,
    1,
    (vm, self, [type]) => setHeader(self, 'content-type', toS(vm, type)),
  ]),
  basic_auth: [2, 2, (vm, self, parts) => setHeader(self, 'authorization', basicAuthorization(vm, parts))],
  'set_form_data form_data=': partly('Net::HTTPHeader#set_form_data', [
    1,
    1,
    (vm, self, args) => {
      self.body = toS(vm, vm.send(vm.constant('URI'), 'encode_www_form', args));
      return setHeader(self, 'content-type', 'application/x-www-form-urlencoded');
    },
  ]),
  body: [0, 0, (_vm, self) => strOrNil(self.body)],
  'body=': [
    1,
    1,
    (vm, self, [body]) => strOrNil(Object.assign(self, { body: body === null ? undefined : asText(vm, body) }).body),
  ],
};

const requestMethods: Methods<RMessage> = {
  initialize: [
    1,
    2,
    (vm, self, [target, headers]) => {
      self.path = target instanceof RString ? target.text : toS(vm, vm.send(target, 'request_uri'));
      if (headers)
        for (const { key, value } of asHash(vm, headers).entries())
          self.headers.set(headerName(vm, key), toS(vm, value));
      return null;
    },
  ],
  path: [0, 0, (_vm, self) => str(self.path)],
  method: [0, 0, (_vm, self) => str(self.verb)],
};

/** A block gets the whole body as one piece. */
function readBody(response: RMessage, block: RProc | undefined): RValue {
  if (response.body) block?.call1(str(response.body));
  return strOrNil(response.body);
}

/** Specs make a response to give to a mock. It has no connection to read a body from. */
const responseStatics: Methods<RClass> = {
  new: [
    3,
    3,
    (vm, klass, [version, code, message]) => {
      const response = Object.assign(new RMessage(klass), { status: Number(toS(vm, code)) });
      const body = (): RValue => {
        if (response.body !== undefined) return str(response.body);
        throw vm.error('IOError', 'attempt to read body out of block');
      };
      const readers = {
        http_version: () => version,
        code: () => code,
        message: () => message,
        msg: () => message,
        body,
        read_body: body,
      };
      for (const [name, read] of Object.entries(readers)) vm.singletonClass(response).defineNative(name, [0, 0, read]);
      return response;
    },
  ],
};

const responseMethods: Methods<RMessage> = {
  read_body: partly('Net::HTTPResponse#read_body', [0, 0, (_vm, self, _args, block) => readBody(self, block)]),
  code: [0, 0, (_vm, self) => str(String(self.status))],
  'message msg': [0, 0, (_vm, self) => str(statusText(self.status))],
  inspect: [
    0,
    0,
    (vm, self) => str(`#<${vm.className(self)} ${self.status} ${statusText(self.status)} readbody=true>`),
  ],
};

const field = (self: RObject, name: string): RValue => self.getIvar(`@${name}`) ?? null;

function perform(vm: VM, client: RObject, request: RValue, block?: RProc): RMessage {
  if (!(request instanceof RMessage))
    throw vm.error('TypeError', `wrong argument type ${vm.className(request)} (expected Net::HTTPRequest)`);
  if (!request.path.startsWith('/')) throw vm.unsupported('HTTP requests for a path that does not start with a slash');
  const host = toS(vm, field(client, 'address'));
  const origin = `${truthy(field(client, 'use_ssl')) ? 'https' : 'http'}://${host.includes(':') && host[0] !== '[' ? `[${host}]` : host}:${toS(vm, field(client, 'port'))}`;
  const answer = vm.host.outside.fetch({
    method: request.verb,
    url: origin + request.path,
    headers: Object.fromEntries(request.headers),
    body: request.body,
  });
  const response = Object.assign(new RMessage(vm.classNamed(statusClass(answer.status))), {
    status: answer.status,
    body: answer.body,
  });
  for (const [name, value] of Object.entries(answer.headers)) response.headers.set(name.toLowerCase(), value);
  block?.call1(response);
  return response;
}

/** The block of `get` is given the body, and that of `request_get` the response. */
function verbMethods(verb: string): Methods<RObject> {
  const hasBody = VERBS.indexOf(verb) >= VERBS.indexOf('Post');
  const least = hasBody ? 2 : 1;
  const method = (finish: (response: RMessage, block: RProc | undefined) => unknown): NativeMethod<RObject> =>
    partly(`Net::HTTP#${verb.toLowerCase()}`, [
      least,
      least + 1,
      (vm, self, args, block) => {
        const request = vm.instantiate(`Net::HTTP::${verb}`, [args[0], args[least] ?? null]);
        if (hasBody) vm.send(request, 'body=', [args[1]]);
        const response = perform(vm, self, request);
        finish(response, block);
        return response;
      },
    ]);
  return {
    [verb.toLowerCase()]: method(readBody),
    [`request_${verb.toLowerCase()}`]: method((response, block) => block?.call1(response)),
  };
}

const SETTINGS = 'address port use_ssl verify_mode open_timeout read_timeout write_timeout ssl_timeout'.split(' ');

const clientMethods: Methods<RObject> = {
  initialize: [
    1,
    7,
    (vm, self, [address, port, proxy = null]) => {
      if (proxy instanceof RString) throw vm.unsupported('Net::HTTP through a proxy');
      self.setIvar('@address', address);
      self.setIvar('@port', port ?? 80);
      return null;
    },
  ],
  'use_ssl?': [0, 0, (_vm, self) => truthy(field(self, 'use_ssl'))],
  start: [0, 0, (_vm, self, _args, block) => (block ? block.call1(self) : self)],
  finish: [0, 0, () => null],
  request: [
    1,
    2,
    (vm, self, [request, body], block) => {
      if (body) vm.send(request, 'body=', [body]);
      return perform(vm, self, request, block);
    },
  ],
};

function clientFor(vm: VM, uri: RValue): RObject {
  const client = vm.instantiate('Net::HTTP', [vm.send(uri, 'hostname'), vm.send(uri, 'port')]) as RObject;
  client.setIvar('@use_ssl', toS(vm, vm.send(uri, 'scheme')) === 'https');
  return client;
}

function getResponse(vm: VM, _self: RValue, [target, second = null, port = null]: RValue[]): RValue {
  if (second instanceof RString) return vm.send(vm.instantiate('Net::HTTP', [target, port]), 'get', [second]);
  return vm.send(clientFor(vm, target), 'get', [vm.send(target, 'request_uri'), second]);
}

const clientStatics: Methods<RClass> = {
  get_response: [1, 3, getResponse],
  get: [1, 3, (vm, self, args) => vm.send(getResponse(vm, self, args), 'body')],
  post: [
    2,
    3,
    (vm, _self, [uri, ...rest]) => vm.send(clientFor(vm, uri), 'post', [vm.send(uri, 'request_uri'), ...rest]),
  ],
  post_form: [
    2,
    2,
    (vm, _self, [uri, fields]) => {
      const request = vm.instantiate('Net::HTTP::Post', [uri]);
      vm.send(request, 'set_form_data', [fields]);
      return perform(vm, clientFor(vm, uri), request);
    },
  ],
  start: [
    1,
    7,
    (vm, self, args, block) => {
      const options = args.at(-1) instanceof RHash ? (args.pop() as RHash) : new RHash();
      const client = vm.instantiate(self, [
        args[0],
        args[1] ?? (truthy(options.option('use_ssl')) ? 443 : 80),
        ...args.slice(2),
      ]);
      for (const { key, value } of options.entries()) vm.send(client, `${toS(vm, key)}=`, [value]);
      return vm.send(client, 'start', [], block);
    },
  ],
};

const subclasses = (): Definitions => ({
  ...Object.fromEntries(
    VERBS.map((verb) => [
      `Net::HTTP::${verb}`,
      { superclass: 'Net::HTTPRequest', allocate: () => Object.assign(new RMessage(), { verb: verb.toUpperCase() }) },
    ]),
  ),
  ...Object.fromEntries(FAMILIES.map((family) => [`Net::HTTP${family}`, { superclass: 'Net::HTTPResponse' }])),
  ...Object.fromEntries(
    Object.keys(STATUSES).map((status) => [
      statusClass(Number(status)),
      { superclass: `Net::HTTP${FAMILIES[Number(status[0])]}` },
    ]),
  ),
});

export const netHttpLibrary: Library = {
  requires: ['uri', 'socket', 'timeout'],
  definitions: {
    Net: {},
    'Net::HTTP': {
      superclass: 'Object',
      methods: [clientMethods, ...VERBS.map(verbMethods)],
      statics: clientStatics,
      setup: (vm, module) => vm.send(module, 'attr_accessor', SETTINGS.map(symbol)),
    },
    'Net::HTTPRequest': {
      superclass: 'Object',
      allocate: () => new RMessage(),
      methods: [messageMethods, requestMethods],
    },
    'Net::HTTPResponse': {
      superclass: 'Object',
      allocate: null,
      methods: [messageMethods, responseMethods],
      statics: responseStatics,
    },
    ...subclasses(),
    ...errorClasses({
      'Timeout::Error': 'Net::OpenTimeout Net::ReadTimeout Net::WriteTimeout',
      StandardError: 'Net::ProtocolError Net::HTTPBadResponse Net::HTTPHeaderSyntaxError',
    }),
  },
};

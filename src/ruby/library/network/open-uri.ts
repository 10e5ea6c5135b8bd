import type { HttpResponse } from '../../../base/host.js';
import {
  asArray,
  type Library,
  type Methods,
  RHash,
  type RProc,
  RString,
  type RValue,
  str,
  strings,
  toS,
  type VM,
} from '../../api.js';
import { detailReaders } from '../../core/exception.js';
import { RStream, using } from '../../core/io/stream.js';
import { basicAuthorization, statusText } from './http.js';

const MOST_REDIRECTS = 20;

function headersOf(vm: VM, options: RValue | undefined): Record<string, string> {
  const entries = options instanceof RHash ? [...options.entries()] : [];
  const credentials = options instanceof RHash ? options.option('http_basic_authentication') : undefined;
  const headers = entries.flatMap(({ key, value }) => (key instanceof RString ? [[key.text, toS(vm, value)]] : []));
  if (credentials) headers.push(['authorization', basicAuthorization(vm, asArray(vm, credentials).items)]);
  return Object.fromEntries(headers);
}

function download(vm: VM, start: string, headers: Record<string, string>): HttpResponse {
  let url = start;
  for (let left = MOST_REDIRECTS; left > 0; left--) {
    // Credentials are not passed on to another server.
    const answer = vm.host.outside.fetch({
      method: 'GET',
      url,
      headers: url === start || new URL(url).origin === new URL(start).origin ? headers : {},
    });
    const location = Object.entries(answer.headers).find(([name]) => name.toLowerCase() === 'location')?.[1];
    if (Math.floor(answer.status / 100) !== 3 || !location || !URL.canParse(location, url)) return answer;
    url = new URL(location, url).href;
  }
  throw vm.error('RuntimeError', `HTTP redirection loop: ${url}`);
}

function openUri(vm: VM, target: RValue, args: RValue[], block?: RProc): RValue {
  const url = toS(vm, target);
  if (!/^https?:\/\//i.test(url)) return vm.send(vm.classNamed('File'), 'open', [target, ...args], block);
  const { status, body } = download(vm, url, headersOf(vm, args.at(-1)));
  const stream = Object.assign(new RStream(vm.classNamed('StringIO')), { content: str(body) });
  const line = [String(status), statusText(status)];
  vm.singletonClass(stream).defineNative('status', [0, 0, () => strings(line)]);
  if (Math.floor(status / 100) !== 2) throw vm.error('OpenURI::HTTPError', line.join(' ')).with('io', stream);
  return using(vm, stream, block);
}

const opening: Methods = {
  'open open_uri': [1, 3, (vm, _self, [target, ...args], block) => openUri(vm, target, args, block)],
};

export const openUriLibrary: Library = {
  requires: ['uri', 'stringio'],
  definitions: {
    OpenURI: { statics: opening },
    'OpenURI::HTTPError': {
      superclass: 'StandardError',
      methods: detailReaders('io'),
    },
    URI: { statics: opening },
    'URI::HTTP': {
      methods: {
        open: [0, 2, (vm, self, args, block) => openUri(vm, self, args, block)],
        read: [0, 1, (vm, self, args) => vm.send(openUri(vm, self, args), 'read')],
      },
    },
  },
};

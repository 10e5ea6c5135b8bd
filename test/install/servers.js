// A Forge, a proxy and git repositories of our own, all on this machine. The benchmark uses them too.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** Entries are `[path, content]` or `[path, {type, linkpath, mode}]`. Any path is written as it is. */
export function tarball(entries) {
  const blocks = entries.flatMap(([path, given]) => {
    const body = Buffer.from(typeof given === 'string' ? given : '');
    const header = new Header({
      path,
      type: 'File',
      mode: 0o644,
      size: body.length,
      mtime: new Date(0),
      ...(body.length ? {} : given),
    });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function release(slug, version, files = {}, dependencies = {}) {
  const needs = Object.entries(dependencies).map(([name, version_requirement]) => ({ name, version_requirement }));
  const metadata = { name: slug, version, author: 'acme', license: 'MIT', source: 'none', dependencies: needs };
  const entries = Object.entries({ 'metadata.json': JSON.stringify(metadata), ...files });
  return {
    slug,
    version,
    metadata,
    archive: tarball(entries.map(([path, given]) => [`${slug}-${version}/${path}`, given])),
  };
}

async function listen(server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** `intercept` may answer a request itself, by returning true. Releases are listed oldest first. */
export async function startForge(releases, { prefix = '', checksum = 'sha256', intercept } = {}) {
  const requests = [];
  const describe = ({ slug, version, metadata, archive }) => ({
    version,
    metadata,
    file_uri: `/v3/files/${slug}-${version}.tar.gz`,
    [`file_${checksum}`]: createHash(checksum).update(archive).digest('hex'),
  });
  const answer = ({ pathname, searchParams }) => {
    const [, kind, name] = /^\/v3\/(\w+)\/?(.*)$/.exec(pathname.slice(prefix.length)) ?? [];
    const one = releases.find(({ slug, version }) => `${slug}-${version}` === name?.replace('.tar.gz', ''));
    const all = releases.filter(({ slug }) => slug === (name || searchParams.get('module')));
    if (one) return kind === 'files' ? one.archive : JSON.stringify(describe(one));
    if (all.length === 0) return undefined;
    if (kind === 'modules') return JSON.stringify({ current_release: describe(all.at(-1)), ...all.at(-1).module });
    const offset = Number(searchParams.get('offset'));
    const next = offset + 2 < all.length ? `/v3/releases?module=${all[0].slug}&offset=${offset + 2}` : null;
    return JSON.stringify({ pagination: { next }, results: all.slice(offset, offset + 2).map(describe) });
  };
  const { url, close } = await listen(
    createServer(async (incoming, response) => {
      requests.push({ path: incoming.url.split('?')[0], authorization: incoming.headers.authorization });
      const body = answer(new URL(incoming.url, 'http://127.0.0.1'));
      if (!(await intercept?.(incoming, response, body))) response.writeHead(body ? 200 : 404).end(body);
    }),
  );
  return { url: url + prefix, close, requests };
}

/** Passes on requests for the one server that it is given. */
export async function startProxy(target) {
  const { hostname, port } = new URL(target);
  const seen = [];
  const server = createServer((incoming, response) => {
    seen.push(incoming.headers['proxy-authorization']);
    const { pathname, search } = new URL(incoming.url);
    request({ hostname, port, path: pathname + search }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode)),
    ).end();
  });
  server.on('connect', (incoming, socket) => {
    seen.push(incoming.headers['proxy-authorization']);
    const onward = connect(port, hostname, () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(socket);
  });
  return { ...(await listen(server)), seen };
}

export function git(folder, ...args) {
  const identity = { NAME: 'test', EMAIL: 'test@example.com', DATE: '2024-01-01T00:00:00Z' };
  const variables = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(identity).map(([name, value]) => [`GIT_${role}_${name}`, value]),
  );
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...Object.fromEntries(variables) };
  return execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Commits files to a repository, which it makes if need be, and gives the commit's id. */
export function commit(folder, files = {}, tag = undefined) {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '-q', '-b', 'main');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '-m', 'Change');
  if (tag) git(folder, 'tag', '-a', '-m', tag, tag);
  return git(folder, 'rev-parse', 'HEAD');
}

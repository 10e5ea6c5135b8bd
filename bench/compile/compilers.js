// Each compiler starts, answers one request at a time with `{catalog}` or `{error}` as text, and stops.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const PUPC = fileURLToPath(new URL('../../bin/pupc.js', import.meta.url));
const RUBY_LIB = fileURLToPath(new URL('lib', import.meta.url));
const SERVER_JAR = '/usr/share/puppetserver/puppetserver.jar';
const SERVER_PORT = 18140;

/** Background threads, of a JIT compiler or a collector, then count against their process. */
function onOneCore(command, options) {
  const [program, ...args] = process.platform === 'linux' ? ['taskset', '-c', '0', ...command] : command;
  return spawn(program, args, options);
}

async function stop(child, how) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  how();
  await once(child, 'close');
}

function lineCompiler(name, command, env) {
  const child = onOneCore(command, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    async compile(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${name} ended without an answer.`);
      return value;
    },
    stop: () => stop(child, () => child.stdin.end()),
  };
}

export function startPupc({ scratch, permissions }) {
  const command = [process.execPath, PUPC, 'compile', '--batch', ...permissions];
  return lineCompiler('pupc', command, { PUPC_CACHE_DIR: `${scratch}/cache` });
}

function puppetSettings(folder, { scratch, hieraConfig, settings }) {
  return {
    ...settings,
    ...(hieraConfig && { hiera_config: hieraConfig }),
    ssldir: `${folder}/ssl`,
    cadir: `${folder}/ca`,
    publicdir: `${folder}/public`,
    certname: 'localhost',
    keylength: 2048,
    environmentpath: `${scratch}/environments`,
    environment_timeout: 'unlimited',
    always_retry_plugins: false,
    log_level: 'err',
    user: process.getuid?.(),
    group: process.getgid?.(),
  };
}

function writeSettings(folder, fleet) {
  const lines = Object.entries(puppetSettings(folder, fleet)).map(([name, value]) => `${name} = ${value}\n`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'puppet.conf'), `[main]\n${lines.join('')}`);
}

export function startPuppet(fleet) {
  const home = `${fleet.scratch}/puppet`;
  writeSettings(home, fleet);
  const folders = ['confdir', 'codedir', 'vardir', 'logdir', 'rundir'].map((name) => `--${name}=${home}`);
  const RUBYLIB = [RUBY_LIB, process.env.RUBYLIB].filter(Boolean).join(delimiter);
  return lineCompiler('The `puppet` on the PATH', ['puppet', 'batch', ...folders], { RUBYLIB });
}

function serverConfiguration(home) {
  const routes = {
    'puppetlabs.services.master.master-service/master-service': '/puppet',
    'puppetlabs.services.ca.certificate-authority-service/certificate-authority-service': '/puppet-ca',
    'puppetlabs.services.puppet-admin.puppet-admin-service/puppet-admin-service': '/puppet-admin-api',
    'puppetlabs.trapperkeeper.services.status.status-service/status-service': '/status',
    'puppetlabs.trapperkeeper.services.metrics.metrics-service/metrics-webservice': '/metrics',
  };
  const folders = ['conf', 'code', 'var', 'run', 'log'].map((name) => [`server-${name}-dir`, home]);
  const catalogs = { path: '/puppet/v4/catalog', type: 'path' };
  return {
    global: { 'logging-config': `${home}/logback.xml` },
    product: { 'check-for-updates': false },
    dropsonde: { enabled: false },
    webserver: { host: '127.0.0.1', port: SERVER_PORT },
    'web-router-service': routes,
    authorization: {
      version: 1,
      rules: [{ name: 'catalogs', 'match-request': catalogs, 'allow-unauthenticated': true, 'sort-order': 1 }],
    },
    metrics: { 'server-id': 'localhost' },
    profiler: { enabled: false },
    'jruby-puppet': {
      'ruby-load-path': ['/usr/lib/puppetserver/ruby/vendor_ruby'],
      'gem-home': `${home}/gems`,
      'gem-path': [`${home}/gems`, '/usr/lib/puppetserver/vendored-jruby-gems'],
      'max-active-instances': 1,
      ...Object.fromEntries(folders),
    },
  };
}

/** Debian's package, with one JRuby and a configuration of its own. It asks for no certificate, so it listens on loopback. */
export async function startPuppetServer(fleet) {
  if (!existsSync(SERVER_JAR)) throw new Error("--server needs Debian's puppetserver package.");
  const home = `${fleet.scratch}/server`;
  writeSettings(home, fleet);
  writeFileSync(`${home}/server.json`, JSON.stringify(serverConfiguration(home)));
  writeFileSync(`${home}/logback.xml`, '<configuration><root level="off"/></configuration>');
  const java = ['-Xms2g', '-Xmx2g', '-XX:ReservedCodeCacheSize=512m', '-Djruby.lib=/usr/share/jruby/lib'];
  const ready = `${home}/starts`;
  const options = ['--config', `${home}/server.json`, '--restart-file', ready];
  const services = ['--bootstrap-config', '/etc/puppet/puppetserver/services.d'];
  // It warms up on every core, and is confined to one for the measurement.
  const child = spawn('java', [...java, '-jar', SERVER_JAR, ...options, ...services], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  while (!existsSync(ready) || readFileSync(ready, 'utf8').trim() !== '1') {
    if (child.exitCode !== null) throw new Error('Puppet Server did not start.');
    await sleep(200);
  }
  return {
    pid: child.pid,
    async compile({ node, facts }) {
      const response = await fetch(`http://127.0.0.1:${SERVER_PORT}/puppet/v4/catalog`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json' },
        body: JSON.stringify({
          certname: node,
          environment: 'production',
          persistence: { facts: false, catalog: false },
          facts: { values: facts },
          trusted_facts: { values: { certname: node } },
        }),
      });
      const text = await response.text();
      return response.ok ? text : JSON.stringify({ error: { message: text } });
    },
    stop: () => stop(child, () => child.kill()),
  };
}

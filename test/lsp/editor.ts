import { onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { scratch } from '../cli/run.js';
import { Client } from './client.js';

export const INIT = 'modules/web/manifests/init.pp';
export const SERVER = 'modules/web/manifests/server.pp';
export const VHOST = 'modules/web/manifests/vhost.pp';
export const ERB = 'modules/web/templates/ports.erb';
export const EPP = 'modules/web/templates/site.epp';
export const SITE = 'manifests/site.pp';
export const COMMON = 'data/common.yaml';

/** A control repository in which `check` finds nothing. */
export const REPOSITORY = {
  'environment.conf': '',
  'hiera.yaml': 'version: 5\nhierarchy:\n  - {name: a, paths: ["nodes/%{trusted.certname}.yaml", common.yaml]}\n',
  [COMMON]: 'web::server::port: 80\nweb::server::mode: fast\nweb::server::password: hunter2-hunter2\n',
  'data/nodes/a.example.com.yaml': 'web::server::port: 8080\n',
  [SITE]: `node default {
  include web::server
  web::vhost { 'shop': root => '/srv', require => Class['Web::Server'] }
}
`,
  [INIT]: 'class web {\n  include web::server\n  notice($web::server::port)\n}\n',
  [SERVER]: `# @summary Serves pages.
# @param port
#   Where it listens.
class web::server (
  Integer $port,
  Web::Mode $mode = 'safe',
  String $password = '',
) {
  $twice = web::double($port)
  $hidden = Sensitive($password)
  file { '/etc/ports': content => template('web/ports.erb') }
  file { '/etc/logo': source => 'puppet:///modules/web/logo.txt' }
}
`,
  [VHOST]: `define web::vhost (String $root) {
  file { "/etc/\${title}": content => epp('web/site.epp', { 'dir' => $root }) }
}
`,
  [ERB]: 'Listen <%= @port %> <%= @twice %>\nAuth <%= @password %>\n',
  [EPP]: '<%- | String $dir | -%>\nRoot <%= $dir %>\n',
  'modules/web/files/logo.txt': 'logo',
  'modules/web/types/mode.pp': "type Web::Mode = Enum['fast', 'safe']\n",
  'modules/web/lib/puppet/functions/web/double.rb': `# Doubles a number.
Puppet::Functions.create_function(:'web::double') do
  dispatch :double do
    param 'Integer', :number
    return_type 'Integer'
  end
  def double(number) = number * 2
end
`,
};

/** A server on the repository with some files changed, for the length of one test. */
export async function editor(files = {}, options = {}) {
  const client = await Client.start(scratch({ ...REPOSITORY, ...files }), options);
  onTestFinished(() => void client.child.kill());
  return client;
}

/** As `path:line text`. */
export function shown(client, locations) {
  return locations.map(({ uri, range }) => {
    const path = client.path(uri);
    return `${path}:${range.start.line + 1} ${client.document(path).getText(range)}`.trim();
  });
}

export function rulesIn({ diagnostics }) {
  return Object.entries(diagnostics)
    .flatMap(([path, list]) => list.map(({ code }) => `${path} ${code}`))
    .sort();
}

/** The new text of each file that an edit changes, by its new path. */
export function applied(client, { changes = {}, documentChanges = [] }) {
  const edited = documentChanges.flatMap(({ textDocument, edits }) => (edits ? [[textDocument.uri, edits]] : []));
  return Object.fromEntries(
    [...Object.entries(changes), ...edited].map(([uri, edits]) => [
      client.path(documentChanges.find(({ oldUri }) => oldUri === uri)?.newUri ?? uri),
      TextDocument.applyEdits(client.document(client.path(uri)), edits),
    ]),
  );
}

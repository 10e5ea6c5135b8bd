import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { Project } from '../../src/compiler/project.js';
import { realMachine } from '../../src/system/machine.js';

test("Facter answers with the server's facts that the project gives, and guesses only the others", () => {
  const code = `notice(inline_template('<%= [Facter.value("networking.fqdn"), Facter[:cores].value, Facter.value(:other)] %>'))`;
  const machine = realMachine(new MemoryFiles({ '/env/manifests/site.pp': code }));
  const project = new Project(
    { directory: '/env', facter: { networking: { fqdn: 'puppet.test' }, cores: 4 } },
    machine,
  );
  expect(project.compile(project.requestFor({ facts: {} })).logs).toMatchObject([
    { level: 'warning', message: expect.stringContaining("Facter.value('other')") },
    { level: 'notice', message: '["puppet.test", 4, nil]' },
  ]);
});

test("Etc knows the users in a copy of the server's list", () => {
  const code = `notice(inline_template('<%= [Etc.getpwnam("app").uid, Etc.getpwuid(7).dir, (Etc.getpwnam("no") rescue $!.message)] %>'))`;
  const files = new MemoryFiles({ '/env/manifests/site.pp': code, '/env/passwd': 'app:x:7:8::/srv:/bin/sh\n' });
  const project = new Project({ directory: '/env', pathMap: { '/etc/passwd': '/env/passwd' } }, realMachine(files));
  expect(project.compile(project.requestFor({ facts: {} })).logs).toMatchObject([
    { message: `[7, "/srv", "can't find user for no"]` },
  ]);
});

import { expect, test } from 'vitest';
import { CompileError, openProject } from '../../src/index.js';

const project = openProject({ directory: 'fixtures/example' });

test('compiles a node of the inventory', () => {
  const catalog = project.compile({ node: 'proxy1.example.com' });
  expect(catalog.classes).toEqual(['settings', 'proxy1.example.com', 'base', 'proxy']);
  expect(catalog.resource('file', '/etc/haproxy/haproxy.cfg').parameters.content).toContain('web2 192.0.2.13:8080');
  expect(catalog.resource('class', 'base').parameters.contact).toBe('ops@example.com');
  expect(JSON.parse(catalog.toJson()).resources).toHaveLength(catalog.resources.length);
});

test('looks up a key', () => {
  expect(project.lookup('web::port', { facts: { role: 'web' } })).toBe(8080);
  expect(project.lookup('web::port')).toBeUndefined();
});

test('throws an error with its place', () => {
  const compile = () => project.compile({ code: '\ninclude wbe::x' });
  expect(compile).toThrow(CompileError);
  expect(compile).toThrow(
    expect.objectContaining({ kind: 'evaluation', line: 2, hint: expect.stringContaining("'web'") }),
  );
});

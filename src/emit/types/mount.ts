import { withoutTrailingSlashes } from '../../catalog/graph-names.js';
import { attributesOfTarget, RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

const USUAL_PATH = '/etc/fstab';

const escaped = (text: string): string => text.replaceAll(' ', '\\040');

const FSTAB: RecordFormat = {
  parse(line) {
    const [device, name, fstype, options, dump, pass] = line.trim().split(/\s+/);
    if (device.startsWith('#') || name === undefined) return undefined;
    return { device, name: withoutTrailingSlashes(name), fstype, options, dump, pass };
  },
  format: ({ device, name, fstype, options = 'defaults', dump, pass }) =>
    [
      device ?? fail("Field 'device' is required"),
      name,
      fstype ?? fail("Field 'fstype' is required"),
      options,
      dump,
      pass,
    ]
      .join('\t')
      .trimEnd(),
  keyOf: ({ name }) => name,
};

export function mountEmitter(): TypeEmitter {
  const files = new RecordFiles(FSTAB);
  return {
    type: 'mount',
    emit(resource, workspace) {
      const { family } = workspace.platform;
      if (family === 'Solaris' || family === 'AIX')
        workspace.skip('unsupported', `${family} has its own table of mounts`);
      if (!resource.has('ensure'))
        workspace.skip('missing', 'It has no ensure, so it only changes an entry that is there');
      const device = resource.text('device');
      const [fstype, options] = [resource.text('fstype'), resource.text('options')];
      if (/\s/.test(`${fstype}${options}`)) fail('fstype and options must not contain whitespace');
      const path = resource.text('target') ?? USUAL_PATH;
      const fields = {
        device: device && escaped(device),
        name: escaped(withoutTrailingSlashes(resource.name)),
        fstype,
        options,
        dump: resource.text('dump') ?? '0',
        pass: resource.text('pass') ?? '0',
      };
      files.apply(resource, workspace, path, fields, attributesOfTarget(path, USUAL_PATH, workspace));
    },
  };
}

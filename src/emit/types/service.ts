import type { TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';
import { setEnabled } from '../systemd/enabling.js';
import { ADMIN_UNITS, parseUnitName } from '../systemd/units.js';

const MASK = '/dev/null';

export const SERVICE: TypeEmitter = {
  type: 'service',
  last: true,
  emit(service, workspace) {
    const [enable, provider] = [service.text('enable'), service.text('provider')];
    workspace.want('services', { name: service.name, ensure: service.text('ensure'), enable, provider });
    if (enable === undefined) return;
    if (provider === undefined ? !workspace.platform.systemd : provider !== 'systemd')
      workspace.skip('unsupported', 'Only a service of systemd can be enabled or disabled by files');
    const name =
      parseUnitName(service.name) ??
      parseUnitName(`${service.name}.service`) ??
      fail(`'${service.name}' is not the name of a unit`);
    const override = `${ADMIN_UNITS}/${name.full}`;
    const existing = workspace.inspect(override);
    if (enable === 'mask') {
      if (existing && existing.target !== MASK) fail(`Failed to mask unit: File ${override} already exists`);
      workspace.link(override, MASK);
    } else if (enable === 'true' || enable === 'false') {
      // Puppet unmasks a service before it enables it.
      if (enable === 'true' && existing?.target === MASK) workspace.remove(override);
      setEnabled(name, enable === 'true', workspace);
    } else fail(`systemd has no enable => ${enable}`);
  },
};

import type { TypeEmitter, Workspace } from '../emitter.js';
import { fail } from '../skip.js';
import { disable, enable, mask, unmask } from '../systemd/enabling.js';
import { initScriptState, switchInitScript } from '../systemd/init-scripts.js';
import { stateOf } from '../systemd/state.js';
import { findUnit, parseUnitName, type UnitName } from '../systemd/units.js';

export const SERVICE: TypeEmitter = {
  type: 'service',
  last: true,
  emit(service, workspace) {
    const [ensure, wanted, provider] = ['ensure', 'enable', 'provider'].map((name) => service.text(name));
    workspace.want('services', { name: service.name, ensure, enable: wanted, provider });
    const isSystemd = provider === undefined ? workspace.platform.systemd : provider === 'systemd';
    const name = parseUnitName(service.name) ?? parseUnitName(`${service.name}.service`);
    // Puppet unmasks a service in order to start it.
    if (isSystemd && name && (ensure === 'running' || ensure === 'true')) unmask(name, workspace);
    if (wanted === undefined) return;
    if (!isSystemd) workspace.skip('unsupported', 'Only a service of systemd can be enabled or disabled by files');
    if (!['true', 'false', 'mask'].includes(wanted)) fail(`systemd has no enable => ${wanted}`);
    bringTo(wanted, name ?? fail(`'${service.name}' is not the name of a unit`), workspace);
  },
};

/** Puppet's provider acts only where `systemctl is-enabled` disagrees with the catalog. */
function bringTo(wanted: string, name: UnitName, workspace: Workspace): void {
  const unit = findUnit(name, workspace);
  const state = unit ? stateOf(name, unit, workspace) : initScriptState(name, workspace);
  const isOn = state === 'enabled' || state === 'alias';
  if (state === 'indirect' || (state === 'static' && wanted !== 'mask')) return;
  if (wanted === 'true') {
    if (isOn) return;
    unmask(name, workspace);
    if (workspace.hasBase && !findUnit(name, workspace) && !initScriptState(name, workspace))
      fail(`Unit file ${name.full} does not exist in the base or in the catalog`);
    switchInitScript(name, true, workspace);
    enable(name, workspace);
    return;
  }
  const disables = wanted === 'mask' ? state !== undefined && state !== 'masked' : isOn || state === undefined;
  if (disables) {
    switchInitScript(name, false, workspace);
    disable(name, workspace);
  }
  if (wanted === 'mask' && state !== 'masked') mask(name, workspace);
}

import { leadingInteger } from '../../text/numbers.js';
import { rubyClassName, rubyToS } from '../../values/printing.js';
import { noMethodMessage } from '../../values/ruby-errors.js';
import { Hash } from '../../values/value.js';
import {
  all,
  coercible,
  eachItem,
  failedMunging,
  forbidding,
  needing,
  oneOf,
  type TypeRules,
  trueOrFalse,
  yesOrNo,
} from './rules.js';

const ENSURE_FEATURES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    present: '',
    installed: '',
    absent: '',
    purged: 'purgeable',
    disabled: 'disableable',
    latest: 'upgradeable',
  }),
);

const ENABLE_FEATURES: ReadonlyMap<string, string> = new Map(
  Object.entries({ manual: 'manual_startable', mask: 'maskable', delayed: 'delayed_startable' }),
);

export const PACKAGE: TypeRules = {
  features: {
    targetable: 'command',
    supports_flavors: 'flavor',
    holdable: 'mark',
    install_only: 'install_only',
    install_options: 'install_options',
    uninstall_options: 'uninstall_options',
    virtual_packages: 'allow_virtual',
  },
  attributes: {
    name: (value) => typeof value !== 'string' && `Name must be a String not ${rubyClassName(value)}`,
    ensure: all(
      oneOf('present absent purged disabled latest | installed', /./),
      needing((text) => ENSURE_FEATURES.get(text) ?? 'versionable'),
    ),
    flavor: (_value, { text }) => text('ensure') === 'disabled' && 'Cannot have both `ensure => disabled` and `flavor`',
    source: (value, { provider }) =>
      value === '' &&
      provider.name === 'windows' &&
      'The source parameter cannot be empty when using the Windows provider.',
    mark: oneOf('hold none'),
    configfiles: oneOf('keep replace'),
    'allowcdrom reinstall_on_refresh': trueOrFalse,
    'install_only allow_virtual': yesOrNo,
    enable_only: all(
      (value, { text }) =>
        rubyToS(value) === 'true' && text('flavor') !== '' && 'Cannot have both `enable_only => true` and `flavor`',
      (_value, { text }) =>
        text('ensure') === 'disabled' && 'Cannot have both `ensure => disabled` and `enable_only => true`',
      coercible,
    ),
    'install_options uninstall_options': (options, subject, name) =>
      eachItem((value) => {
        if (!(value instanceof Hash)) return typeof value !== 'string' && 'Expected either a string or hash of options';
        const stray = [...value].flat().find((part) => typeof part !== 'string' && !Array.isArray(part));
        return stray !== undefined && failedMunging(options, name, noMethodMessage('include?', stray));
      })(options, subject, name),
  },
  together: ({ text }) =>
    text('mark') !== '' &&
    /^(absent|purged)$/.test(text('ensure')) &&
    'You cannot use "mark" property while "ensure" is one of ["absent", "purged"]',
};

export const SERVICE: TypeRules = {
  features: {
    enableable: 'enable',
    manages_logon_credentials: 'logonaccount logonpassword',
    configurable_timeout: 'timeout',
  },
  attributes: {
    enable: all(
      oneOf('true false manual mask delayed'),
      needing((text) => ENABLE_FEATURES.get(text)),
    ),
    ensure: oneOf('stopped running | false true'),
    logonpassword: forbidding(/:/, "Passwords cannot include ':'"),
    'hasstatus hasrestart': trueOrFalse,
    timeout(value) {
      const seconds = leadingInteger(rubyToS(value));
      return (
        seconds < 1 &&
        `"${seconds}" is not a positive integer: the timeout parameter must be specified as a positive integer`
      );
    },
  },
  together: ({ get }) =>
    get('logonpassword') !== undefined &&
    get('logonaccount') === undefined &&
    "The 'logonaccount' parameter is mandatory when setting 'logonpassword'.",
};

import { parseInteger } from '../../text/numbers.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { Hash } from '../../values/value.js';
import {
  all,
  type Check,
  coercible,
  eachItem,
  failedMunging,
  forbidding,
  isAbsolute,
  needing,
  oneOf,
  onText,
  type TypeRules,
  yesOrNo,
} from './rules.js';

const DIGITS = /^\d+$/m;
const membership = oneOf('inclusive minimum');

/** Text of digits is read as Ruby reads it, so a leading zero means octal. */
const numericId: Check = (value, _subject, name) =>
  typeof value === 'string' &&
  /^[-0-9]+$/m.test(value) &&
  parseInteger(value) === undefined &&
  failedMunging(value, name, `invalid value for Integer(): ${rubyInspect(value)}`);

function days(what: string): Check {
  return all(
    (value) => !/^-?\d+$/m.test(rubyToS(value)) && `Password ${what} must be provided as a number.`,
    numericId,
  );
}

function names(what: string): Check {
  return all(
    forbidding(DIGITS, `${what} names must be provided, not numbers`),
    onText(
      'include?',
      (text) => text.includes(',') && `${what} names must be provided as an array, not a comma-separated list`,
    ),
  );
}

const keyValuePairs: Check = (value, _subject, name) => {
  if (typeof value === 'string') return !value.includes('=') && "Key/value pairs must be separated by '='";
  return (
    !(value instanceof Hash) &&
    `The ${name} property must be specified as a hash or an array of key/value pairs (strings)!`
  );
};

const keyFile: Check = (value, { agent }) => {
  if (typeof value !== 'string') return `Each entry for purge_ssh_keys must be a string, not a ${rubyClassName(value)}`;
  return !isAbsolute(value, agent) && !/^(~|%h)\//m.test(value) && `Paths to keyfiles must be absolute, not ${value}`;
};

export const USER: TypeRules = {
  features: {
    manages_passwords: 'password',
    manages_password_age: 'password_min_age password_max_age password_warn_days',
    manages_password_salt: 'iterations',
    manages_expiry: 'expiry',
    manages_roles: 'roles',
    manages_solaris_rbac: 'auths profiles keys',
    manages_aix_lam: 'attributes',
    manages_local_users_and_groups: 'forcelocal',
    manages_loginclass: 'loginclass',
  },
  attributes: {
    ensure: all(
      oneOf('present absent role'),
      needing((text) => (text === 'role' ? 'manages_solaris_rbac' : undefined)),
    ),
    'uid gid iterations': numericId,
    password: forbidding(/:/, "Passwords cannot include ':'"),
    password_min_age: days('minimum age'),
    password_max_age: days('maximum age'),
    password_warn_days: days('warning days'),
    groups: all(
      forbidding(DIGITS, 'Group names must be provided, not GID numbers.'),
      (value, subject, name) => !Array.isArray(value) && onText('include?', () => false)(value, subject, name),
      forbidding(/,/, 'Group names must be provided as an array, not a comma-separated list.'),
      forbidding(/^$/, 'Group names must not be empty. If you want to specify "no groups" pass an empty array'),
    ),
    expiry: onText(
      'intern',
      (text) => !/^(absent|\d{4}-\d\d-\d\d)$/m.test(text) && 'Expiry dates must be YYYY-MM-DD or the string "absent"',
    ),
    roles: names('Role'),
    auths: names('Auth'),
    profiles: names('Profile'),
    'keys attributes': keyValuePairs,
    loginclass: forbidding(DIGITS, 'Class name must be provided.'),
    'membership role_membership auth_membership profile_membership key_membership attribute_membership': membership,
    'system allowdupe forcelocal': yesOrNo,
    managehome: all(
      coercible,
      (value, { provider }) =>
        /^[ty]/i.test(rubyToS(value)) &&
        !provider.has('manages_homedir') &&
        `User provider ${provider.name} can not manage home directories`,
    ),
    purge_ssh_keys(value, subject, name) {
      if (/^(true|false)$/.test(rubyToS(value))) return undefined;
      if (typeof value === 'string' || Array.isArray(value)) return eachItem(keyFile)(value, subject, name);
      return `purge_ssh_keys must be true, false, or an array of file names, not ${rubyInspect(value)}`;
    },
  },
};

export const GROUP: TypeRules = {
  features: { manages_aix_lam: 'attributes', manages_local_users_and_groups: 'forcelocal' },
  attributes: {
    ensure: oneOf('present absent'),
    gid: all((value) => typeof value === 'string' && !/^[-0-9]+$/m.test(value) && `Invalid GID ${value}`, numericId),
    attributes: keyValuePairs,
    attribute_membership: membership,
    'auth_membership allowdupe system forcelocal': yesOrNo,
  },
};

// The types that steer an agent's run.
import { parseInteger } from '../../text/numbers.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import { flatten, isInteger } from '../../values/value.js';
import {
  all,
  type Check,
  coercible,
  eachItem,
  failedMunging,
  isAbsolute,
  oneOf,
  type TypeRules,
  yesOrNo,
} from './rules.js';

function quantity(units: string): Check {
  return (value, _subject, name) => {
    const [whole, unit] = (typeof value === 'string' && /^\d+(?:(\w)\w*)?$/m.exec(value)) || [];
    if (whole === undefined) return `Invalid tidy ${name} ${rubyToS(value)}`;
    // Puppet takes the last of several digits for a unit.
    const letter = (unit ?? (whole.length > 1 ? whole.at(-1) : undefined))?.toLowerCase();
    return letter !== undefined && !units.includes(letter) && `Invalid ${name} unit '${letter}'`;
  };
}

export const TIDY: TypeRules = {
  attributes: {
    recurse: (value, _subject, name) =>
      !/^(true|false|inf|\d+)$/m.test(rubyToS(value)) &&
      !isInteger(value) &&
      failedMunging(value, name, `Invalid recurse value ${rubyInspect(value)}`),
    max_files: oneOf('', /^[0-9]+$/m),
    matches: (_value, { text }) =>
      /^(0|false|)$/.test(text('recurse')) && "Tidy can't use matches with recurse 0, false, or undef",
    age: quantity('smhdw'),
    size: quantity('bkmgt'),
    type: oneOf('atime mtime ctime'),
    rmdirs: yesOrNo,
  },
};

const timeRange: Check = (range, subject, name) =>
  eachItem((value) => {
    if (typeof value !== 'string' || !/\d\s*-\s*\d/.test(value)) return `Invalid range value '${rubyToS(value)}'`;
    const times = value.split('-').map((time) => time.split(':').map((part) => Number.parseInt(part, 10)));
    if (times.length !== 2) return `Invalid range ${value}`;
    const hour = times.find(([hours]) => hours > 23)?.[0];
    const minute = times.find(([, minutes]) => minutes > 59)?.[1];
    const fault = hour ? `Invalid hour '${hour}'` : minute && `Invalid minute '${minute}'`;
    return fault ? failedMunging(range, name, fault) : undefined;
  })(range, subject, name);

export const SCHEDULE: TypeRules = {
  attributes: {
    range: timeRange,
    periodmatch: oneOf('number distance'),
    period: oneOf('hourly daily weekly monthly never'),
    repeat(value, { text }) {
      if (!isInteger(value) && !/^\d+$/m.test(rubyToS(value))) return 'Repeat must be a number';
      return (
        value !== 1 &&
        text('periodmatch') === 'number' &&
        "Repeat must be 1 unless periodmatch is 'distance', not 'number'"
      );
    },
    weekday: eachItem(
      (value) =>
        !/^([0-6]|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$/im.test(rubyToS(value)) &&
        `${rubyToS(value)} is not a valid day of the week`,
    ),
  },
};

export const RESOURCES: TypeRules = {
  attributes: {
    name: (value, { agent }) =>
      !agent.attributesOf(rubyToS(value)) && `Could not find resource type '${rubyToS(value)}'`,
    purge: all(
      coercible,
      (value, { agent, text }) =>
        /^[ty]/i.test(rubyToS(value)) &&
        !agent.attributesOf(text('name'))?.has('ensure') &&
        "Purging is only supported on types that accept 'ensure'",
    ),
    unless_system_user: all(
      oneOf('true false', /^\d+$/m),
      (value, _subject, name) =>
        (value === 'true' || value === 'false') && failedMunging(value, name, `Invalid value "${value}"`),
    ),
    unless_uid(value, _subject, name) {
      const stray = flatten([value]).find((id) =>
        typeof id === 'string' ? parseInteger(id) === undefined : !isInteger(id),
      );
      if (stray === undefined) return undefined;
      const shown = rubyInspect(stray);
      const detail = typeof stray === 'string' ? `invalid value for Integer(): ${shown}` : `Invalid value ${shown}.`;
      return failedMunging(value, name, detail);
    },
  },
};

export const FILEBUCKET: TypeRules = {
  attributes: {
    path(value, { agent }) {
      if (Array.isArray(value)) return 'You can only have one filebucket path';
      return typeof value === 'string' && !isAbsolute(value, agent) && 'Filebucket paths must be absolute';
    },
  },
};

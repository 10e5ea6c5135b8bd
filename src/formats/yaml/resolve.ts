// What a plain scalar means to Psych, which is close to YAML 1.1.
import { leadingFloat, leadingInteger, requireFloat, requireInteger } from '../../text/numbers.js';
import { toInteger } from '../../values/numbers.js';
import { RubySymbol } from '../../values/rich.js';
import { Float, type Value } from '../../values/value.js';
import { YamlTime } from './values.js';

const TIME =
  /^(-?\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:\s*(?:(Z)|([-+]\d\d?):?(\d\d)?))?$/;
const DATE = /^(\d{4})-(1[012]|0?\d)-([12]\d|3[01]|0?\d)$/;
const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d){1,2}(\.[\d_]*)?$/;
const FLOAT = /^[-+]?(?:\d[\d_,]*)?\.\d*(?:[eE][-+]\d+)?$/;
const INTEGER = /^[-+]?(?:0b[01_,]+|0[0-7_,]+|0|[1-9](?:[,_]?\d)*|0x[\da-fA-F_,]+)$/;

/** Ruby loads a class before it finds that a date is impossible, so `need` may refuse what would stay a string. */
export function resolvePlain(text: string, need: (rubyClass: string) => void): Value {
  if (text === '') return null;
  const first = text.charCodeAt(0);
  if (first > 0x3a || first < 0x2b || text.includes('\n')) return text.length > 5 ? text : resolveWord(text);
  if (first === 0x3a) {
    if (text.length === 1) return text;
    need('Symbol');
    return new RubySymbol(/^:(["']):?(.*)\1/.exec(text)?.[2] ?? text.slice(1));
  }
  if (INTEGER.test(text)) return requireInteger(text.replace(/[,_]/g, ''));
  if (FLOAT.test(text))
    return /^[-+]?\.$/.test(text) ? text : new Float(requireFloat(text.replace(/[,_]|\.(?=[Ee]|$)/g, '')));
  if (/^\.(?:inf|nan)$|^-\.inf$|^\+\.inf$/i.test(text)) {
    return new Float(/a/i.test(text) ? Number.NaN : (text[0] === '-' ? -1 : 1) / 0);
  }
  if (SEXAGESIMAL.test(text)) return resolveSexagesimal(text);
  const moment = TIME.exec(text) ?? DATE.exec(text);
  if (!moment) return text;
  need(moment.length > 4 ? 'Time' : 'Date');
  return (moment.length > 4 ? resolveTime(moment) : resolveDate(moment)) ?? text;
}

/** Psych's patterns here match any one line of the text. */
function resolveWord(text: string): Value {
  if (/(?:^|\n(?!$))[^ytonf~]/i.test(text)) return text;
  if (text === '~' || /^null$/im.test(text)) return null;
  if (/^(?:yes|true|on)$/im.test(text)) return true;
  return /^(?:no|false|off)$/im.test(text) ? false : text;
}

/** The first part always counts hours, so 1:30 is 5400, and a minus sign applies to it alone. */
function resolveSexagesimal(text: string): Value {
  const parts = text.split(':');
  if (text.includes('.')) return new Float(parts.reduce((sum, part, i) => sum + leadingFloat(part) * 60 ** (2 - i), 0));
  return toInteger(parts.reduce((sum, part, i) => sum + BigInt(leadingInteger(part)) * BigInt(60 ** (2 - i)), 0n));
}

function midnight([, year, month, day]: RegExpExecArray): Date {
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  return date;
}

function resolveDate(found: RegExpExecArray): YamlTime | undefined {
  const date = midnight(found);
  if (date.getUTCMonth() + 1 !== Number(found[2])) return undefined;
  return new YamlTime('Date', { seconds: date.getTime() / 1000, nanoseconds: 0, offset: 0, zone: '' });
}

function resolveTime(found: RegExpExecArray): YamlTime | undefined {
  const [month, day, hour, minute, second] = found.slice(2, 7).map(Number);
  const clock = hour * 3600 + minute * 60 + second;
  const [fraction = '', utc, zoneHours = '0', zoneMinutes = '0'] = found.slice(7);
  const offset = Number(zoneHours) * 3600 + (Number(zoneHours) < 0 ? -60 : 60) * Number(zoneMinutes);
  const isValid = month >= 1 && month <= 12 && day >= 1 && day <= 31 && minute < 60 && second <= 60 && clock <= 86_400;
  if (!isValid || Math.abs(offset) >= 86_400) return undefined;
  const seconds = midnight(found).getTime() / 1000 + clock - offset;
  const nanoseconds = Number(fraction.padEnd(9, '0').slice(0, 9));
  return new YamlTime('Time', { seconds, nanoseconds, offset, zone: utc ? 'UTC' : '' });
}

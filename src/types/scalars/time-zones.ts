/** The abbreviations that Ruby's date parser knows, by their hours east of UTC. */
const ZONE_HOURS: readonly (readonly [number, string])[] = [
  [0, 'ut gmt utc z wet'],
  [1, 'a bst cet fwt met mewt mez swt wat west'],
  [2, 'b cat cest eet fst mest mesz sast sst'],
  [3, 'c bt eat eest msk'],
  [4, 'd gst msd zp4'],
  [5, 'e pkt zp5'],
  [5.5, 'ist'],
  [6, 'f zp6'],
  [7, 'g ict wib'],
  [8, 'h awst hkt sgt pht wadt'],
  [9, 'i jst kst'],
  [9.5, 'acst'],
  [10, 'k aest'],
  [10.5, 'acdt'],
  [11, 'l aedt eadt'],
  [12, 'm idle nzst nzt'],
  [13, 'nzdt'],
  [-1, 'n'],
  [-1.5, 'ndt'],
  [-2, 'o brst'],
  [-2.5, 'nst'],
  [-3, 'p adt art brt clst'],
  [-4, 'q ast at clt edt'],
  [-5, 'r cdt est'],
  [-6, 's cst mdt'],
  [-7, 't mst pdt'],
  [-8, 'u akdt pst ydt'],
  [-9, 'v akst hadt hdt yst'],
  [-10, 'w ahst hast hst'],
  [-11, 'x nt'],
  [-12, 'y idlw'],
];

const LONG_NAMES: ReadonlyMap<string, number> = new Map([
  ['atlantic', -4],
  ['eastern', -5],
  ['central', -6],
  ['mountain', -7],
  ['pacific', -8],
  ['alaskan', -9],
  ['hawaiian', -10],
  ['greenwich', 0],
  ['central europe', 1],
  ['central european', 1],
  ['w. europe', 1],
  ['e. europe', 2],
  ['india', 5.5],
  ['china', 8],
  ['tokyo', 9],
]);

/** Seconds east of UTC, for a zone's name or a numeric offset. */
export function zoneOffset(zone: string): number | undefined {
  const lower = zone.toLowerCase();
  const numeric = /^(?:gmt|utc?)?([-+])(\d+)(?:[,.](\d+)|:(\d+)(?::(\d+))?)?$/.exec(lower);
  if (numeric) return (numeric[1] === '-' ? -1 : 1) * numericOffset(numeric) + 0;
  const name = lower.replace(/ (standard time|daylight time|dst)$/, '');
  const hours = LONG_NAMES.get(name) ?? ZONE_HOURS.find(([, names]) => names.split(' ').includes(name))?.[0];
  if (hours === undefined) return undefined;
  return (hours + (/ (daylight time|dst)$/.test(lower) ? 1 : 0)) * 3600;
}

function numericOffset([, , digits, fraction, minutes, seconds]: RegExpExecArray): number {
  if (fraction) return Math.round(Number(`${digits}.${fraction}`) * 3600);
  if (minutes) return Number(digits) * 3600 + Number(minutes) * 60 + Number(seconds ?? 0);
  const even = digits.length % 2 ? `0${digits}` : digits;
  return Number(even.slice(0, 2)) * 3600 + Number(even.slice(2, 4)) * 60 + Number(even.slice(4, 6));
}

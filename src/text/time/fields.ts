/** What a text says of a time. The names are the keys of Ruby's `Date._parse`. */
export interface TimeFields {
  year?: number;
  mon?: number;
  mday?: number;
  yday?: number;
  wday?: number;
  cwyear?: number;
  cweek?: number;
  cwday?: number;
  /** The week of the year, counted from the first Sunday (0) or Monday (1). */
  wnum0?: number;
  wnum1?: number;
  hour?: number;
  min?: number;
  sec?: number;
  /** The digits after the seconds' decimal point. */
  fraction?: string;
  epochMilliseconds?: bigint;
  zone?: string;
  /** Seconds east of UTC. */
  offset?: number;
  leftover?: string;
}

/** The names that Ruby's date parser knows, by their hours east of UTC. */
const HOURS_EAST: readonly (readonly [number, string])[] = [
  [-12, 'aoe dateline idlw'],
  [-11, 'nt nut samoa sst'],
  [-10, 'ahst ckt hast hawaiian hst taht'],
  [-9, 'akst alaskan gamt hadt hdt yst'],
  [-8.5, 'mart'],
  [-8, 'akdt pacific pst ydt'],
  [-7, 'mountain mst pdt'],
  [-6, 'central cst east galt mdt mexico'],
  [-5, 'act cdt cist cot easst eastern ect est pet'],
  [-4, 'ast atlantic bot cidst clt edt fkt gyt vet'],
  [-3.5, 'newfoundland'],
  [-3, 'adt art brt clst fkst gft greenland pmst pyst rott srt uyt warst wgt'],
  [-2.5, 'nst'],
  [-2, 'at brst fnt pmdt uyst wgst'],
  [-1.5, 'ndt'],
  [-1, 'azores azot cvt egt'],
  [0, 'azost egst gmt greenwich ut utc wet wt'],
  [1, 'bst cet fwt met mewt mez romance swt wat west'],
  [2, 'cat cest eet egypt fle fst gtb jerusalem mest mesz sast wast'],
  [3, 'arab arabic bt eat eest fet idt msk russian syot trt'],
  [3.5, 'iran irst'],
  [4, 'arabian azt caucasus get kuyt msd mut ret samt sct'],
  [4.5, 'afghanistan aft irdt'],
  [5, 'aqtt azst ekaterinburg mawt mvt orat pkt tft tjt tmt uzt yekt'],
  [5.5, 'india ist'],
  [5.75, 'nepal npt'],
  [6, 'almt btt iot kgt omst qyzt vost yekst'],
  [6.5, 'cct mmt myanmar'],
  [7, 'cxt davt hovt ict krat novst novt omsst wib'],
  [8, 'awst bnt cast china chot hkt hovst irkt krast myt pht sgt taipei ulat wadt wita'],
  [8.75, 'acwst'],
  [9, 'awdt chost irkst jst korea kst pwt tlt tokyo ulast wit yakt yakutsk'],
  [9.5, 'acst'],
  [10, 'aest chst chut ddut gst pgt tasmania vladivostok vlat yakst yapt'],
  [10.5, 'acdt lhst'],
  [11, 'aedt eadt kost lhdt magt nct nft pont sakt sbt sret vlast vut'],
  [12, 'anast anat fiji fjt gilt idle magst mht nfdt nrt nzst nzt petst pett tvt wakt wft'],
  [12.75, 'chast'],
  [13, 'fjst nzdt phot tkt tonga tot'],
  [13.75, 'chadt'],
  [14, 'lint tost'],
];

/** The offset of a military letter: A to M go east, leaving out J, and N to Y go west. */
export function militaryOffset(letter: string): number | undefined {
  const east = 'ZABCDEFGHIKLM'.indexOf(letter);
  const west = 'ZNOPQRSTUVWXY'.indexOf(letter);
  if (letter.length !== 1 || (east < 0 && west < 0)) return undefined;
  return (east >= 0 ? east : -west) * 3600;
}

/** Undefined for a name that Ruby does not know. */
export function zoneOffset(zone: string): number | undefined {
  const numeric = /^(?:gmt|utc?)?([-+])(?:(\d+):(\d+)(?::(\d+))?|(\d\d?)(\d\d)?(\d\d)?)$/i.exec(zone);
  if (numeric) {
    const [hours, minutes = 0, seconds = 0] = numeric.slice(2).filter(Boolean).map(Number);
    const isOdd = /^\D*(\d{3}|\d{5})$/.test(zone);
    if (isOdd) return zoneOffset(zone.replace(/[-+]/, '$&0'));
    return (numeric[1] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds) + 0;
  }
  const fractional = /^(?:gmt|utc?)?([-+]\d+)[.,](\d+)$/i.exec(zone);
  if (fractional) return Math.round(Number(`${fractional[1]}.${fractional[2]}`) * 3600);
  const [name, season] = zone.toLowerCase().split(/\s+/);
  const hours = HOURS_EAST.find(([, names]) => names.split(' ').includes(name))?.[0];
  if (hours === undefined) return militaryOffset(zone.toUpperCase());
  return (hours + (season === 'daylight' || season === 'dst' ? 1 : 0)) * 3600;
}

/** The source of a pattern for a zone. */
export const ZONE =
  '(?:gmt|utc?)?[-+]\\d+(?:[.,]\\d+|:\\d+(?::\\d+)?)?|[a-z]+(?:\\s(?:standard|daylight)\\stime|\\sdst)?\\b';

/** Ruby reads 69 to 99 as years of the 20th century. */
export function widenYear(year: number): number {
  return year + (year >= 69 ? 1900 : 2000);
}

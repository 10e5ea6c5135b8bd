// Node's calls on files, for paths of a tree. A name there may hold bytes that are not UTF-8.
import * as fs from 'node:fs';
import { systemPath } from '../disk.js';

function onPath<Rest extends unknown[], T>(
  call: (path: fs.PathLike, ...rest: Rest) => T,
): (path: string, ...rest: Rest) => T {
  return (path, ...rest) => call(systemPath(path), ...rest);
}

export const look = onPath((path) => fs.lstatSync(path, { throwIfNoEntry: false }));
export const readBytes = onPath((path) => fs.readFileSync(path));
export const changeMode = onPath((path, mode: number) => fs.chmodSync(path, mode));
export const changeOwner = onPath((path, uid: number, gid: number) => fs.lchownSync(path, uid, gid));
export const makeFolder = onPath((path) => fs.mkdirSync(path));
export const makeFile = onPath((path, bytes: Uint8Array) => fs.writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 }));
export const makeLink = onPath((path, target: string) => fs.symlinkSync(systemPath(target), path));
export const move = onPath((path, to: string) => fs.renameSync(path, systemPath(to)));
export const hardLink = onPath((path, to: string) => fs.linkSync(path, systemPath(to)));

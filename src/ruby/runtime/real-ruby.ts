import type { RModule } from '../object/module.js';
import type { NameKind } from './missing.js';

export function realRubyHas(_module: RModule, _kind: NameKind, _name: string): boolean {
  return false;
}

export function realRubyHasFeature(_name: string): boolean {
  return false;
}

export function noteRequired(_vm: unknown, _name: string): void {}

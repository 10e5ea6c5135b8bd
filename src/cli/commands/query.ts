import type { Command } from 'commander';

export function addQuery(_program: Command): void {}

import type { Command } from 'commander';

export function addTypes(_program: Command): void {}

import type { Command } from 'commander';

export function addEmit(_program: Command): void {}

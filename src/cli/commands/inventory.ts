import type { Command } from 'commander';

export function addInventory(_program: Command): void {}

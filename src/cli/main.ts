import { serveBatch } from './batch.js';

void serveBatch({});

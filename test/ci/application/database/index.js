import { drizzle } from 'drizzle-orm/pglite';

/** PostgreSQL in this process's memory. */
export const openDatabase = () => drizzle();

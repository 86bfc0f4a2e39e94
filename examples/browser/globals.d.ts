/** The bundle of worker.js, which serve.js fills in. */
declare const WORKER_SCRIPT: string;

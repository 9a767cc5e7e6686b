/// <reference types="vite/client" />

/** False in the single-file build, which has no second file to register. */
declare const __SERVICE_WORKER__: boolean;

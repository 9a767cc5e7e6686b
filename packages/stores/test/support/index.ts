export { listAll, randomLabel, randomPng, storeContract } from './contract.ts';

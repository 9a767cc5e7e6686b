export type { Stats } from './controls.ts';
export type { Fault } from './faults.ts';
export { plainPng } from './pictures.ts';
export type { Settings } from './settings.ts';
export { type Simulator, type SimulatorOptions, startSimulator } from './simulator.ts';

// What crosses between a sandbox, which is a Node-RED in a process of its own, and the process that has started it.
import type { Language, Problem } from '../model/problems/problem';
import type { Difference, Observation, Recording, TestFile } from '../model/work/recording';
import type { EntryName } from '../model/work/tables';

/** What a sandbox takes over from the real Node-RED. */
export interface Installation {
  /** The main module of the package `node-red`. */
  nodeRed: string;
  userDir: string;
  settingsFile: string | undefined;
  /** The part of `functionGlobalContext` that is plain data, and the names of the rest. */
  globals: Record<string, unknown>;
  globalModules: string[];
  maxMessageBytes: unknown;
}

export interface Setup {
  installation: Installation;
  flows: object[];
  language: Language;
  /** Functions that load modules are run too. Nothing keeps those from acting. */
  allowModules: boolean;
  /** For the seals of what it observes. */
  sealKey: string;
  /** It leaves the processor to the real Node-RED. */
  isInBackground: boolean;
}

export interface SetAside {
  id: string;
  type: string;
  name: string;
}

export interface Started {
  replaced: SetAside[];
  /** The Functions that load modules. */
  withModules: SetAside[];
  /** What nodes have reported as they started. */
  errors: string[];
}

export interface Trial {
  recording: Recording;
  ignore: string[];
  context?: TestFile['context'];
  /** The verdict is to say all that the flows did. */
  wantsActual?: boolean;
  wantsObserved?: boolean;
}

export type Verdict =
  | { problem: Problem }
  | {
      problem?: undefined;
      differences: Difference[];
      /** Why it may differ although the flows are the same. */
      hints: Problem[];
      varying: string[];
      /** The recording has nothing to compare the run's observations with. */
      lacksObserved: boolean;
      actual?: Recording;
      observed?: Observation[];
    };

/** A test message that is saved in a dispatch node. */
export interface MessageVerdict {
  node: string;
  name: string;
  failure: string | null;
}

export interface SandboxTasks {
  start(input: Setup & { folder: string }): Started;
  run(input: Trial[]): Verdict[];
  /** All that the flows have shown to be secret so far. */
  secrets(input: undefined): string[];
  testMessages(input: undefined): MessageVerdict[];
}

export type ToSandbox =
  { task: keyof SandboxTasks; input: unknown } | { task?: undefined; lookUp: number; values: (string | undefined)[] };

export type FromSandbox =
  | { kind: 'done'; output: unknown }
  | { kind: 'failed'; problem: Problem }
  | { kind: 'alive' }
  | { kind: 'lookUp'; id: number; wanted: EntryName[] };

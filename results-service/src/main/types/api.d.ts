// What the HTTP API answers, as far as several pages read it.
type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = "pass" | "fail" | "error" | "skipped";
type Role = "viewer" | "editor" | "admin";
type Listing<T> = { items: T[]; next?: string | null };
type Pair<T> = { a: T; b: T };
type Tally = { passed: number; failed: number; errors: number; skipped: number };
type Aligned = { in: "both" | "a" | "b"; text: string };

type Me = { name: string; project: string; role: Role; every_project: boolean; projects: string[] };

type Criterion = {
  name: string;
  type: "boolean" | "number" | "string";
  ask: string;
  min?: number;
  max?: number;
  options?: string[];
  pass: Json;
};

type Finding = { check: string; outcome: Outcome; step: number | null; message: string };

type Region = { screenshot: number; x: number; y: number; width: number; height: number };
type Baseline = { name?: string; image?: string; changed?: number };

type Deduction = {
  check: string;
  severity: string;
  message: string;
  quote?: string;
  step?: number;
  state_key?: string;
  locator?: string;
  region?: Region;
};

type Usage = { input_tokens: number; output_tokens: number; cost?: number };

type ChangedFile = {
  path: string;
  status: "added" | "modified" | "deleted";
  added: number;
  removed: number;
  patch?: string;
};

type Verified = {
  name: string;
  command: string;
  outcome: Outcome;
  message?: string;
  tests: { name: string; outcome: Outcome; message?: string }[];
  output: string;
  duration_ms: number;
};

type ApiCall = {
  during: "agent" | "verification";
  method: string;
  path: string;
  query: Json;
  operation?: string;
  body: Json;
  status: number;
  response?: Json;
};

type SandboxRecord = {
  commit: string;
  ready_ms: number;
  hidden_files: number;
  diff?: ChangedFile[];
  ignored: string[];
  requests: ApiCall[];
  verification: Verified[];
};

type ToolUse = Record<
  "tokens" | "searches" | "reads" | "blind_guesses" | "repeated_reads" | "oversized_reads" | "failed_calls",
  number
>;
type Journey = ToolUse & { time_ms: number; burn_rate: number; calls: number; catastrophic: boolean };
type JourneySummary = ToolUse & { runs: number; catastrophic: number; resolution_ms?: number; peak_burn_rate: number };

type Exchange = { from: string; to: string; text: string; proposal?: Json; refused?: string };
type Teamwork = { members: { name: string; model: string; usage: Usage; steps: number[] }[]; exchanges: Exchange[] };

type Result = {
  id: string;
  case: string;
  trial: number;
  outcome: Outcome;
  ended: string;
  fault: string | null;
  scores: Record<string, Json>;
  findings: Finding[];
  checks: Record<string, Outcome>;
  path: string[];
  tokens: number;
  cost?: number;
  deductions?: Deduction[];
  journey?: Journey;
  started_at?: string;
  duration_ms?: number;
  notes?: string[];
  flaky?: boolean;
  attempts?: { id: string; outcome: Outcome }[];
};

type Judging = {
  model: string;
  prompt_version: string;
  scores: Record<string, { value: Json; reason: string; quote: string }>;
  error?: string;
  notes: string[];
  votes: { model: string; values: Record<string, Json>; error?: string }[];
  cached?: boolean;
  baseline?: Baseline;
};

type StoredRun = Result & {
  batch: string;
  suite: string;
  schema: Criterion[];
  judging?: Judging;
  setup?: { model?: string; prompt?: string };
  state?: Json;
  calls_unseen?: boolean;
  messages?: { role: string }[];
  screenshots?: string[];
  next_attempt?: string;
  sandbox?: SandboxRecord;
  team?: Teamwork;
  end_detail?: string;
};

type Progress = {
  done: boolean;
  runs: number;
  played: number;
  passed: number;
  failed: number;
  errors: number;
  unchecked: number;
};

type BatchRow = {
  id: string;
  kind: string;
  suite: string;
  version: string;
  label?: string;
  agent?: string;
  created_at: string;
  progress: Progress;
};

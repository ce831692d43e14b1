// The shapes of the server's answers. Package memfs documents their fields.

/**
 * @template T
 * @typedef {{items: T[], next: number}} Page
 */

/**
 * @typedef {{name: string, files: number, passages: number, projects: string[], types: string[], today: string, judge: boolean}} Overview
 *
 * @typedef {object} MemoryRecord
 * @property {string} id
 * @property {string} type
 * @property {string} status
 * @property {string} quote
 * @property {string} event_time
 * @property {string} [project]
 * @property {string} [path]
 * @property {number} [line]
 * @property {boolean} [pinned]
 * @property {string[]} [conflicts]
 * @property {string[]} [tags]
 *
 * @typedef {{time: string, what: string, other?: string, other_quote?: string, outward?: boolean, undone?: boolean}} Step
 * @typedef {MemoryRecord & {history: Step[]}} Inspection
 *
 * @typedef {object} Hit
 * @property {string} id
 * @property {string} path
 * @property {number} line
 * @property {number} end_line
 * @property {string} time
 * @property {string} text
 * @property {number} score
 * @property {string} [speaker]
 * @property {string} [project]
 * @property {MemoryRecord[]} [records]
 * @property {string[]} [conflicts]
 * @property {{word: string, through: string}[]} [through]
 *
 * @typedef {{feature: string, share: number}} Share
 * @typedef {Hit & {matches: [number, number][], features: Share[] | null}} RankedHit
 * @typedef {Hit & {kind: string, session?: string, role?: string, code?: boolean, markup?: string}} Passage
 * @typedef {{path: string, passages: Passage[], from: number, to: number, total: number}} FilePage
 * @typedef {{days: Record<string, number>, projects: string[], speakers: string[]}} Activity
 *
 * @typedef {{id: string, text: string, cut: string, path?: string, line?: number, score?: number, features?: Share[] | null}} Offer
 * @typedef {{text: string, gate: number, open: boolean, candidates: Offer[]}} PromptPart
 * @typedef {{time: string, session: string, parts: PromptPart[], items: Offer[], judge?: string, tokens: number, ms: number}} Prompt
 *
 * @typedef {{session: string, last: Hit, goal: string, progress: string[], blockers: string[], todos: string[], closed: {text: string, how: string}[]}} Tasks
 * @typedef {{valence: number, arousal: number, at: string}} Mood
 * @typedef {Mood & {tone: string, cause?: string, trigger: {kind: string} | null, history: Mood[]}} Affect
 *
 * @typedef {object} Health
 * @property {Page<{level: string, subject: string, message: string, fix?: string}>} findings
 * @property {{files: number, passages: number, text_bytes: number, index_bytes: number}} stats
 * @property {{name: string, own: boolean, files: number, bytes: number, last: string}[] | null} writers
 * @property {{enabled: boolean, calls: number, spent_usd: number, daily_calls: number, daily_usd: number, error?: string}} judge
 * @property {{time: string, violations: {check: string, message: string}[]}[] | null} checks
 *
 * @typedef {{quotes?: string[], records: number, turns: number, waiting: string[], remaining: string[], kept: {id: string, place: string}[], history: string[]}} Purged
 *
 * @typedef {{params: Record<string, string>, overview: Overview, signal: AbortSignal}} Context What a view is drawn from.
 */

export {};

// The shapes of the server's answers. Package memfs documents their fields.

/**
 * @template T
 * @typedef {{items: T[], next: number}} Page
 */

/**
 * @typedef {{name: string, files: number, passages: number, projects: string[], types: string[], today: string, judge: boolean, connected: boolean}} Overview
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
 * @property {string} [origin]
 * @property {string} [ended]
 *
 * @typedef {Page<MemoryRecord> & {total: number, rough: boolean}} RecordPage
 * @typedef {{id: string, quote: string, project?: string, pinned?: boolean}} Subject What an action is done to.
 * @typedef {{id: string, section: string, text: string, tokens: number, sources?: string[], record?: MemoryRecord}} BriefItem
 * @typedef {{items: BriefItem[], left: BriefItem[], omitted: number, tokens: number, budget: number, text: string}} Brief
 * @typedef {{why: string, records: Hit[]}} Doubt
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
 * @typedef {Hit & {matches: [number, number][], words: string[] | null, features: Share[] | null}} RankedHit
 * @typedef {Hit & {kind: string, session?: string, role?: string}} Passage
 * @typedef {{tag?: keyof HTMLElementTagNameMap, class?: string, children?: MarkdownNode[], text?: string, passage?: number, href?: string, note?: string, start?: number}} MarkdownNode
 * @typedef {{first: number, nodes: MarkdownNode[] | null, given?: Prompt}} Turn
 * @typedef {{path: string, passages: Passage[], nodes: MarkdownNode[] | null, turns: Turn[] | null, picked: number, from: number, to: number, total: number}} FilePage
 * @typedef {Page<Passage> & Tasks & {turns: Turn[], starts: Prompt[]}} Conversation
 * @typedef {{days: Record<string, number>, projects: string[], speakers: string[]}} Activity
 *
 * @typedef {{id: string, text: string, cut: string, why?: string, words?: string[]}} Offer
 * @typedef {{text: string, candidates: Offer[]}} PromptPart
 * @typedef {{time: string, session: string, prompt?: string, acknowledgement?: boolean, start?: boolean, brief?: Offer[], parts: PromptPart[], items: Offer[], judge?: string, tokens: number, ms: number}} Prompt
 *
 * @typedef {{goal: string, progress: string[], blockers: string[], todos: string[], closed: {text: string, how: string}[]}} Tasks
 * @typedef {{valence: number, arousal: number, at: string}} Mood
 * @typedef {Mood & {tone: string, cause?: string, trigger: {kind: string} | null, history: Mood[]}} Affect
 *
 * @typedef {{level: string, subject: string, message: string, fix?: string}} Finding
 *
 * @typedef {object} Health
 * @property {Finding[]} failures
 * @property {{files: number, passages: number, text_bytes: number, index_bytes: number}} stats
 * @property {{name: string, own: boolean, files: number, bytes: number, last: string}[] | null} writers
 * @property {{enabled: boolean, calls: number, spent_usd: number, daily_calls: number, daily_usd: number, error?: string}} judge
 * @property {{time: string, violations: {check: string, message: string}[]}[] | null} checks
 *
 * @typedef {{quotes?: string[], records: number, turns: number, waiting: string[], remaining: string[], kept: {id: string, place: string, quote?: string}[], history: string[]}} Purged
 *
 * @typedef {{params: Record<string, string>, overview: Overview, signal: AbortSignal}} Context What a view is drawn from.
 */

export {};

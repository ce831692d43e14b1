// memfs for DeepSeek Harness 0.1 and 0.2. `memfs install dsh` writes this file; edits to it are lost.
// It only carries events to the memfs binary and answers back. It imports nothing from DSH, and never throws into a turn.
import { execFile, execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'

/**
 * @typedef {{ type: string, text?: string, content?: Block[] }} Block
 * @typedef {{ id: string, role: string, content: Block[], source: { kind: string, form?: string } }} Message
 * @typedef {{ id: string, header: { cwd?: string, origin?: string } }} Session
 * @typedef {{ session: Session, steer: (message: Message) => void }} Agent
 * @typedef {{ name: string, callId: string, arguments: unknown, agent?: Agent }} ToolCall
 * @typedef {{ kind: string, messages?: Message[], additionalContexts?: Message[], reason?: string }} Decision
 * @typedef {{ name: string, description: string, inputSchema: object }} Tool
 * @typedef {{ reason?: string, hookSpecificOutput?: { additionalContext?: string, permissionDecisionReason?: string } }} Answer
 * @typedef {{ type: string, data?: { message?: Message, summary?: Block[], error?: unknown } }} SessionEvent
 * @typedef {{ resourceBase?: { path?: string }, invocation?: { modelInvocable: boolean } }} Skill
 * @typedef {{ started?: boolean, compacted?: boolean, repairing?: boolean, reply?: string, summary?: string }} State
 * @typedef {{
 *   on: (event: string, listener: (...args: never[]) => unknown, options?: { prepend: boolean }) => void,
 *   get: (service: 'workingDirectory') => { get: (session: Session) => string } | undefined,
 *   systemPrompt: { section: (section: { name: string, order: number, text: string }) => void },
 *   tools: { register: (tool: object) => void },
 *   commands: { register: (command: object) => void },
 *   skills: { list: (where: { cwd: string, scope: Agent }) => Promise<Skill[]> },
 * }} Context
 */

export const name = 'memfs'
export const inject = ['systemPrompt', 'tools', 'commands', 'skills']

const TOOL_PREFIX = 'memfs_'

/** @type {(text: string) => Message} */
const fromMemfs = text => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'memfs', form: 'recall' } })

/** @type {(blocks?: Block[]) => string} */
const textOf = blocks => (blocks ?? []).filter(block => block.type === 'text').map(block => block.text).join('\n')

/**
 * Runs work, and gives the fallback if it fails.
 * @template T
 * @param {T} fallback
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
async function orElse(fallback, work) {
  try {
    return await work()
  } catch {
    return fallback
  }
}

/**
 * @param {Context} ctx
 * @param {{ binary: string, dir: string }} config
 */
export function apply(ctx, config) {
  /** @type {(args: string[], input: object, timeout: number) => Promise<{ ok: boolean, out: string, err: string }>} */
  const memfs = (args, input, timeout) => new Promise(resolve => {
    const options = { timeout, maxBuffer: 1 << 26, windowsHide: true }
    const child = execFile(config.binary, ['--dir', config.dir, ...args], options, (error, out, err) => resolve({ ok: !error, out, err: err || String(error ?? '') }))
    child.stdin?.on('error', () => {}).end(JSON.stringify(input))
  })

  // In 0.2 a session can move, and its header keeps only where it began.
  /** @type {(session?: Session) => string} */
  const cwdOf = session => (session && ctx.get('workingDirectory')?.get(session)) ?? session?.header?.cwd ?? process.cwd()

  // One session's events go in order, although DSH does not wait for all of its listeners.
  /** @type {WeakMap<Session, Promise<Answer>>} */
  const queues = new WeakMap()

  /** @type {(session: Session, event: string, fields?: object) => Promise<Answer>} */
  const hook = (session, event, fields) => {
    const subagent = session.header?.origin === 'subagent' ? session.id : undefined
    const payload = { host: 'dsh', hook_event_name: event, session_id: session.id, cwd: cwdOf(session), agent_id: subagent, ...fields }
    const send = async () => JSON.parse((await memfs(['hook'], payload, event === 'Stop' ? 60_000 : 5_000)).out || '{}')
    const answer = (queues.get(session) ?? Promise.resolve()).then(() => orElse({}, send))
    queues.set(session, answer)
    return answer
  }

  /** @type {WeakMap<Session, State>} */
  const states = new WeakMap()

  /** @type {(session: Session) => State} */
  const stateOf = session => {
    const state = states.get(session) ?? {}
    states.set(session, state)
    return state
  }

  /** @type {(agent: Agent, typed: Message[], turn: number) => Promise<Answer>} */
  const beforeStep = async (agent, typed, turn) => {
    const { session } = agent
    const { started, compacted } = stateOf(session)
    if (typed.length === 0) {
      // A compaction in the middle of a turn cannot wait for the next prompt.
      stateOf(session).compacted = false
      return compacted ? hook(session, 'SessionStart', { source: 'compact', skills: await skillsOf(agent) }) : {}
    }
    states.set(session, { started: true })
    // 0.2 has no event for a session's start, so it is told from the first prompt seen here.
    if (!started) void hook(session, 'SessionStart', { source: turn > 1 ? 'resume' : 'startup', skills: await skillsOf(agent) })
    return hook(session, 'UserPromptSubmit', { prompt_id: typed[0].id, prompt: typed.map(message => textOf(message.content)).join('\n') })
  }

  /** @type {(agent: Agent) => Promise<string[]>} */
  const skillsOf = agent => orElse([], async () => {
    const skills = await ctx.skills.list({ cwd: cwdOf(agent.session), scope: agent })
    return skills.filter(skill => skill.invocation?.modelInvocable !== false).flatMap(skill => skill.resourceBase?.path ?? [])
  })

  ctx.on('agent/pre-step', /** @type {(step: { agent: Agent, messages: Message[], turn: number }, next: () => Promise<Decision>) => Promise<Decision>} */
    async ({ agent, messages, turn }, next) => {
      const decision = await next()
      return orElse(decision, async () => {
        if (decision.kind !== 'enter') return decision
        const answer = await beforeStep(agent, messages.filter(message => message.source?.kind === 'user'), turn)
        const context = answer.hookSpecificOutput?.additionalContext
        return context ? { ...decision, messages: [fromMemfs(context), ...decision.messages ?? []] } : decision
      })
    }, { prepend: true })

  ctx.on('session/event', /** @type {(session: Session, event: SessionEvent) => void} */ (session, event) => void orElse(undefined, async () => {
    const state = stateOf(session)
    if (event.type === 'assistant/message') state.reply = textOf(event.data?.message?.content)
    if (event.type === 'compaction/summary') state.summary = textOf(event.data?.summary)
    if (event.type === 'compaction/end' && !event.data?.error) {
      state.compacted = true
      await hook(session, 'PostCompact', { compact_summary: state.summary })
    }
  }))

  ctx.on('agent/turn-stopping', /** @type {(stop: { agent: Agent }) => Promise<void>} */ ({ agent }) => orElse(undefined, async () => {
    const state = stateOf(agent.session)
    if (!state.started) return
    const { reason } = await hook(agent.session, 'Stop', { last_assistant_message: state.reply, stop_hook_active: state.repairing })
    state.repairing = Boolean(reason)
    if (reason) agent.steer(fromMemfs(reason))
  }))

  /** @type {(call: ToolCall, event: string, fields?: object) => Promise<Answer>} */
  const toolHook = async (call, event, fields) =>
    call.agent ? hook(call.agent.session, event, { tool_name: call.name, tool_input: call.arguments, tool_use_id: call.callId, ...fields }) : {}

  ctx.on('tools/pre-execute', /** @type {(call: ToolCall, next: () => Promise<Decision>) => Promise<Decision>} */ async (call, next) => {
    const reason = (await orElse({}, () => toolHook(call, 'PreToolUse'))).hookSpecificOutput?.permissionDecisionReason
    return reason ? { kind: 'deny', reason } : next()
  })

  ctx.on('tools/post-execute', /** @type {(call: ToolCall, result: { isError?: boolean, content?: Block[] }, next: () => Promise<Decision>) => Promise<Decision>} */
    async (call, result, next) => {
      const decision = await next()
      return orElse(decision, async () => {
        const answer = await toolHook(call, result.isError ? 'PostToolUseFailure' : 'PostToolUse', { tool_response: textOf(result.content) })
        const lesson = answer.hookSpecificOutput?.additionalContext
        return lesson ? { ...decision, additionalContexts: [...decision.additionalContexts ?? [], fromMemfs(lesson)] } : decision
      })
    })

  /** @type {(request: object, session?: Session) => Promise<{ ok: boolean, text: string }>} */
  const ask = (request, session) => orElse({ ok: false, text: 'memfs could not be run' }, async () => {
    const { ok, out, err } = await memfs(['plugin'], { ...request, session: session?.id, cwd: cwdOf(session) }, 120_000)
    return { ok, text: (ok ? out || err : err).trim() }
  })

  ctx.commands.register({
    name: 'memory',
    description: 'Long-term memory: status, inspect, search, explain, retract, export, purge, help',
    input: { hint: 'help' },
    handler: async (/** @type {{ rawInput: string, agent?: Agent }} */ { rawInput, agent }) => {
      const { ok, text } = await ask({ command: rawInput.trim() || 'help' }, agent?.session)
      return { kind: ok ? 'success' : 'error', text }
    },
  })

  /** @type {{ rules: string, tools: Tool[] }} */
  let described
  try {
    described = JSON.parse(execFileSync(config.binary, ['--dir', config.dir, 'plugin'], { input: '{}', encoding: 'utf8', timeout: 5_000, stdio: 'pipe', windowsHide: true }))
  } catch {
    return // DSH must still boot; `memfs doctor` says what is wrong
  }
  ctx.systemPrompt.section({ name: 'memfs', order: 150, text: described.rules })
  for (const tool of described.tools) {
    ctx.tools.register({
      name: TOOL_PREFIX + tool.name,
      description: tool.description,
      parameters: tool.inputSchema,
      output: { schema: { type: 'string' }, render: (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: 'text', text }] },
      execute: async (/** @type {object} */ args, /** @type {ToolCall | undefined} */ call) => (await ask({ tool: tool.name, arguments: args }, call?.agent?.session)).text,
    })
  }
}

// memfs for DeepSeek Harness 0.1 and 0.2. `memfs install dsh` writes this file; edits to it are lost.
import { connect, orElse, textOf } from './core.mjs'
import { randomUUID } from 'node:crypto'

/**
 * @typedef {{ type: string, text?: string, content?: Block[] }} Block
 * @typedef {{ id: string, role: string, content: Block[], source: { kind: string, form?: string } }} Message
 * @typedef {{ id: string, header: { cwd?: string, origin?: string } }} Session
 * @typedef {{ session: Session, steer: (message: Message) => void }} Agent
 * @typedef {{ name: string, callId: string, arguments: unknown, agent?: Agent }} ToolCall
 * @typedef {{ kind: string, messages?: Message[], additionalContexts?: Message[], reason?: string }} Decision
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

/**
 * @param {Context} ctx
 * @param {{ binary: string, dir: string }} config
 */
export function apply(ctx, config) {
  const memfs = connect('dsh', config)

  // In 0.2 a session can move, and its header keeps only where it began.
  /** @type {(session?: Session) => string} */
  const cwdOf = session => (session && ctx.get('workingDirectory')?.get(session)) ?? session?.header?.cwd ?? process.cwd()

  /** @type {(session: Session, event: string, fields?: object) => ReturnType<typeof memfs.hook>} */
  const hook = (session, event, fields) => {
    const subagent = session.header?.origin === 'subagent' ? session.id : undefined
    return memfs.hook({ id: session.id, cwd: cwdOf(session) }, event, { agent_id: subagent, ...fields })
  }

  /** @type {WeakMap<Session, State>} */
  const states = new WeakMap()

  /** @type {(session: Session) => State} */
  const stateOf = session => {
    const state = states.get(session) ?? {}
    states.set(session, state)
    return state
  }

  /** @type {(agent: Agent, typed: Message[], turn: number) => ReturnType<typeof hook>} */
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
        const { context } = await beforeStep(agent, messages.filter(message => message.source?.kind === 'user'), turn)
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
    const { repair } = await hook(agent.session, 'Stop', { last_assistant_message: state.reply, stop_hook_active: state.repairing })
    state.repairing = Boolean(repair)
    if (repair) agent.steer(fromMemfs(repair))
  }))

  /** @type {(call: ToolCall, event: string, fields?: object) => ReturnType<typeof hook>} */
  const toolHook = async (call, event, fields) =>
    call.agent ? hook(call.agent.session, event, { tool_name: call.name, tool_input: call.arguments, tool_use_id: call.callId, ...fields }) : {}

  ctx.on('tools/pre-execute', /** @type {(call: ToolCall, next: () => Promise<Decision>) => Promise<Decision>} */ async (call, next) => {
    const reason = (await orElse({}, () => toolHook(call, 'PreToolUse'))).deny
    return reason ? { kind: 'deny', reason } : next()
  })

  ctx.on('tools/post-execute', /** @type {(call: ToolCall, result: { isError?: boolean, content?: Block[] }, next: () => Promise<Decision>) => Promise<Decision>} */
    async (call, result, next) => {
      const decision = await next()
      return orElse(decision, async () => {
        const answer = await toolHook(call, result.isError ? 'PostToolUseFailure' : 'PostToolUse', { tool_response: textOf(result.content) })
        const lesson = answer.context
        return lesson ? { ...decision, additionalContexts: [...decision.additionalContexts ?? [], fromMemfs(lesson)] } : decision
      })
    })

  /** @type {(request: object, session?: Session) => Promise<{ ok: boolean, text: string }>} */
  const ask = (request, session) => memfs.ask({ id: session?.id, cwd: cwdOf(session) }, request)

  ctx.commands.register({
    name: 'memory',
    description: 'Long-term memory: status, inspect, search, explain, retract, export, purge, help',
    input: { hint: 'help' },
    handler: async (/** @type {{ rawInput: string, agent?: Agent }} */ { rawInput, agent }) => {
      const { ok, text } = await ask({ command: rawInput.trim() || 'help' }, agent?.session)
      return { kind: ok ? 'success' : 'error', text }
    },
  })

  const described = memfs.describe()
  if (!described) return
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

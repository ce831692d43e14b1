// memfs for OpenCode. `memfs install opencode` writes this file; edits to it are lost.
import { connect, installed, orElse, textOf } from './core.mjs'

/**
 * @typedef {{ id: string, type: string, text?: string, synthetic?: boolean, sessionID?: string, messageID?: string }} Part
 * @typedef {{ tool: string, sessionID: string, callID: string, args?: object }} ToolCall
 * @typedef {{ subagent?: boolean, reply?: string, brief?: string }} State
 * @typedef {{ session: { get: (request: { path: { id: string } }) => Promise<{ data?: { parentID?: string, title?: string } }> } }} Client
 */

/** @param {{ client: Client, directory: string }} opencode */
export const Memfs = async ({ client, directory }) => {
  const memfs = connect('opencode', installed)
  const headless = process.argv.includes('run')
  /** @type {Set<string>} */
  const created = new Set()
  /** @type {Map<string, State>} */
  const states = new Map()

  /** @type {(id: string, event: string, fields?: object) => ReturnType<typeof memfs.hook>} */
  const hook = (id, event, fields) => memfs.hook({ id, cwd: directory }, event, { agent_id: states.get(id)?.subagent ? id : undefined, ...fields })

  /** @type {(id: string) => Promise<void>} */
  const start = async id => {
    const about = await orElse(undefined, async () => (await client.session.get({ path: { id } })).data)
    states.set(id, { subagent: Boolean(about?.parentID) })
    const isFork = /\(fork #\d+\)$/.test(about?.title ?? '') // nothing else tells
    void hook(id, 'SessionStart', { source: isFork ? 'fork' : created.has(id) ? 'startup' : 'resume' })
  }

  /** @type {(call: ToolCall) => object} */
  const toolFields = call => ({ tool_name: call.tool, tool_input: call.args, tool_use_id: call.callID })

  return {
    /** @param {{ mcp?: Record<string, object> }} config */
    async config(config) {
      config.mcp = { memfs: { type: 'local', command: [installed.binary, 'mcp', '--dir', installed.dir] }, ...config.mcp }
    },

    /** @type {(input: { sessionID: string }, output: { message: { id: string }, parts: Part[] }) => Promise<void>} */
    async 'chat.message'({ sessionID }, { message, parts }) {
      if (!states.has(sessionID)) await start(sessionID)
      const prompt = textOf(parts.filter(part => !part.synthetic))
      const { context } = await hook(sessionID, 'UserPromptSubmit', { prompt, prompt_id: message.id, headless })
      if (context) parts.push({ id: `${parts.at(-1)?.id ?? 'prt_'}m`, type: 'text', text: context, synthetic: true, sessionID, messageID: message.id })
    },

    /** @type {(call: ToolCall, output: { args: object }) => Promise<void>} */
    async 'tool.execute.before'(call, { args }) {
      const { deny } = await hook(call.sessionID, 'PreToolUse', toolFields({ ...call, args }))
      if (deny) throw new Error(deny)
    },

    /** @type {(call: ToolCall, result: { output?: string, metadata?: { exit?: number } }) => Promise<void>} */
    async 'tool.execute.after'(call, result) {
      if (typeof result?.output !== 'string') return // an MCP tool's has another shape
      const event = result.metadata?.exit ? 'PostToolUseFailure' : 'PostToolUse'
      const { context } = await hook(call.sessionID, event, { ...toolFields(call), tool_response: result.output })
      if (context) result.output += `\n\n${context}`
    },

    /** @type {(input: { sessionID: string }, output: { text: string }) => Promise<void>} */
    async 'experimental.text.complete'({ sessionID }, { text }) {
      const state = states.get(sessionID)
      if (state) state.reply = text
    },

    // After a compaction the turn goes on with no prompt, so the brief stays in the system prompt.
    /** @type {(input: { sessionID?: string }, output: { system: string[] }) => Promise<void>} */
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      await memfs.settle()
      const brief = states.get(sessionID ?? '')?.brief
      if (brief) system.push(brief)
    },

    /** @param {{ event: { type: string, properties: { sessionID: string } } }} input */
    async event({ event: { type, properties: { sessionID } } }) {
      if (type === 'session.created') created.add(sessionID)
      const state = states.get(sessionID)
      if (!state || type !== 'session.idle' && type !== 'session.compacted') return
      const { reply } = state
      state.reply = undefined
      if (type === 'session.idle') {
        if (reply) await hook(sessionID, 'Stop', { last_assistant_message: reply })
        return
      }
      void hook(sessionID, 'PostCompact', { compact_summary: reply })
      state.brief = (await hook(sessionID, 'SessionStart', { source: 'compact' })).context
    },

    dispose: memfs.settle,
  }
}

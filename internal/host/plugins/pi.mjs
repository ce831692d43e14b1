// memfs for Pi. `memfs install pi` writes this file; edits to it are lost.
import { connect, installed, textOf } from './core.mjs'

/**
 * @typedef {{ type: string, text?: string }} Block
 * @typedef {{
 *   cwd: string, mode: string, isProjectTrusted: () => boolean,
 *   sessionManager: { getSessionId: () => string, getEntries: () => { type: string }[], getHeader: () => { parentSession?: string } | null },
 * }} Context
 * @typedef {{ toolName: string, toolCallId: string, input: object }} ToolCall
 * @typedef {{
 *   session_start: object,
 *   input: { text: string, source: string, streamingBehavior?: string },
 *   before_agent_start: object,
 *   tool_call: ToolCall,
 *   tool_result: ToolCall & { content: Block[], isError: boolean },
 *   agent_end: { messages: { role: string, content: Block[] }[] },
 *   agent_before_settle: { entries: object[] },
 *   session_compact: { compactionEntry: { summary: string }, willRetry: boolean },
 * }} Events
 * @typedef {{
 *   on: <Name extends keyof Events>(name: Name, listener: (event: Events[Name], ctx: Context) => unknown) => void,
 *   sendMessage: (message: object, options: { deliverAs: string }) => void,
 *   registerTool: (tool: object) => void,
 * }} Pi
 */

/** @type {(content: string) => object} */
const fromMemfs = content => ({ customType: 'memfs', content, display: false })

/** @type {(ctx: Context) => { id: string, cwd: string }} */
const placeOf = ctx => ({ id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd })

/** @type {(call: ToolCall) => object} */
const toolFields = call => ({ tool_name: call.toolName, tool_input: call.input, tool_use_id: call.toolCallId })

/** @param {Pi} pi */
export default function (pi) {
  const memfs = connect('pi', installed)
  let waiting = ''
  let reply = ''
  let repairing = false

  pi.on('session_start', async (_, ctx) => {
    const parent = ctx.sessionManager.getHeader()?.parentSession
    const hasPast = ctx.sessionManager.getEntries().some(entry => entry.type === 'message')
    const source = !hasPast ? 'startup' : parent ? 'fork' : 'resume'
    await memfs.hook(placeOf(ctx), 'SessionStart', { source, parent_session_file: parent, project_untrusted: !ctx.isProjectTrusted() })
  })

  // Only here is the prompt as it was typed, before a skill or a template is put in its place.
  pi.on('input', async ({ text, source, streamingBehavior }, ctx) => {
    if (source === 'extension') return
    const headless = ctx.mode === 'print' || ctx.mode === 'json'
    const { context } = await memfs.hook(placeOf(ctx), 'UserPromptSubmit', { prompt: text, headless })
    if (context && streamingBehavior) pi.sendMessage(fromMemfs(context), { deliverAs: streamingBehavior })
    else waiting += context ?? ''
  })

  pi.on('before_agent_start', () => {
    const message = waiting ? fromMemfs(waiting) : undefined
    waiting = ''
    return { message }
  })

  pi.on('tool_call', async (call, ctx) => {
    const { deny } = await memfs.hook(placeOf(ctx), 'PreToolUse', toolFields(call))
    return deny ? { block: true, reason: deny } : undefined
  })

  pi.on('tool_result', async (result, ctx) => {
    const event = result.isError ? 'PostToolUseFailure' : 'PostToolUse'
    const { context } = await memfs.hook(placeOf(ctx), event, { ...toolFields(result), tool_response: textOf(result.content) })
    return context ? { content: [...result.content, { type: 'text', text: context }] } : undefined
  })

  pi.on('agent_end', ({ messages }) => {
    reply = textOf(messages.findLast(message => message.role === 'assistant')?.content)
  })

  pi.on('agent_before_settle', async ({ entries }, ctx) => {
    const { repair } = await memfs.hook(placeOf(ctx), 'Stop', { last_assistant_message: reply, stop_hook_active: repairing })
    repairing = Boolean(repair)
    return repair ? { entries: [...entries, { type: 'custom_message', ...fromMemfs(repair) }], continue: true } : undefined
  })

  pi.on('session_compact', async ({ compactionEntry, willRetry }, ctx) => {
    await memfs.hook(placeOf(ctx), 'PostCompact', { compact_summary: compactionEntry.summary })
    if (!willRetry) return // the brief comes with the next prompt
    const { context } = await memfs.hook(placeOf(ctx), 'SessionStart', { source: 'compact', project_untrusted: !ctx.isProjectTrusted() })
    if (context) pi.sendMessage(fromMemfs(context), { deliverAs: 'steer' })
  })

  for (const tool of memfs.describe()?.tools ?? []) {
    pi.registerTool({
      name: `memfs_${tool.name}`,
      label: `memfs ${tool.name}`,
      description: tool.description,
      parameters: tool.inputSchema,
      /** @type {(id: string, args: object, signal: unknown, onUpdate: unknown, ctx: Context) => Promise<object>} */
      async execute(_id, args, _signal, _onUpdate, ctx) {
        const { ok, text } = await memfs.ask(placeOf(ctx), { tool: tool.name, arguments: args })
        if (!ok) throw new Error(text)
        return { content: [{ type: 'text', text }], details: {} }
      },
    })
  }
}

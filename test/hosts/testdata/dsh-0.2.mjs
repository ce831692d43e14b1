// DSH 0.2 cannot be installed from npm, so this gives the plugin the shapes that are published for it.
// Arguments: the installed plugin, the memfs binary and a memory folder that knows when the boiler is serviced.
import assert from 'node:assert/strict'
import test from 'node:test'
import { pathToFileURL } from 'node:url'

const [pluginPath, binary, dir] = process.argv.slice(2)
const plugin = await import(pathToFileURL(pluginPath).href)

/** @type {(kind: string, text: string) => object} */
const message = (kind, text) => ({ id: crypto.randomUUID(), role: 'user', source: { kind }, content: [{ type: 'text', text }] })

/**
 * Loads the plugin into a context with one agent. There is no event for a session's start, and the session has moved to this folder.
 * @param {{ binary?: string, origin?: string }} [options]
 */
function boot(options = {}) {
  /** @type {Record<string, (...args: unknown[]) => any>} */
  const on = {}
  /** @type {Record<string, any>} */
  const registered = {}
  const register = (/** @type {{ name: string }} */ entry) => { registered[entry.name] = entry }
  plugin.apply({
    on: (/** @type {string} */ event, /** @type {() => unknown} */ listener) => { on[event] = listener },
    get: (/** @type {string} */ service) => service === 'workingDirectory' ? { get: () => process.cwd() } : undefined,
    systemPrompt: { section: register },
    tools: { register },
    commands: { register },
    skills: { list: () => Promise.reject(new Error('the service has changed')) },
  }, { binary: options.binary ?? binary, dir })
  const agent = { session: { id: crypto.randomUUID(), header: { version: 4, cwd: '/where/it/began', origin: options.origin } } }
  return {
    on, registered, agent,
    /** @type {(type: string, data: object) => void} */
    emit: (type, data) => on['session/event'](agent.session, { type, data }),
    /** @type {(...messages: object[]) => Promise<any>} */
    step: (...messages) => on['agent/pre-step']({ agent, messages, turn: 1, step: 1 }, async () => ({ kind: 'enter', messages, startsRequestSeries: true })),
  }
}

test('a turn is recalled for and captured', async () => {
  const { on, agent, emit, step } = boot()
  const prompt = message('user', 'When is the boiler serviced?')
  const decision = await step(prompt)
  assert.equal(decision.startsRequestSeries, true)
  assert.equal(decision.messages[0].source.kind, 'memfs') // format 4 rejects "plugin"
  assert.match(decision.messages[0].content[0].text, /serviced in May/)
  assert.equal(decision.messages[1], prompt)

  const result = { role: 'tool', toolCallId: 'c1', isError: false, content: [{ type: 'text', text: '42 files' }] }
  const accepted = { kind: 'accept' }
  assert.equal(await on['tools/post-execute']({ name: 'bash', callId: 'c1', arguments: { command: 'count' }, agent }, result, async () => accepted), accepted)
  emit('tool/result', { message: result })
  emit('assistant/message', { message: { content: [{ type: 'reasoning', text: 'Hm.' }, { type: 'text', text: 'In May, I believe.' }] } })
  emit('developer/message', { message: message('system', 'A checkpoint.') })
  await on['agent/turn-stopping']({ agent, turn: 1 })
})

test('a compaction brings the task state back, unless it failed', async () => {
  const { emit, step } = boot()
  await step(message('user', 'Goal: migrate the billing tables.'))
  emit('compaction/end', { error: 'the model is overloaded' })
  assert.equal((await step(message('user', 'ok'))).messages.length, 1)
  emit('compaction/end', {})
  const { messages } = await step(message('compact-checkpoint', 'A checkpoint.'))
  assert.match(messages[0].content[0].text, /goal: migrate the billing tables/)
  assert.deepEqual((await step()).messages, [])
})

test('the section is constant and holds no template', () => {
  const { text } = boot().registered.memfs
  assert.match(text, /never invent a past/)
  assert.doesNotMatch(text, /\{\{/)
  assert.equal(boot().registered.memfs.text, text)
})

test('a subagent gets nothing', async () => {
  const { messages } = await boot({ origin: 'subagent' }).step(message('user', "A subagent's task: when is the boiler serviced?"))
  assert.equal(messages.length, 1)
})

test('nothing is thrown into a turn', async () => {
  const { on, agent, registered, step } = boot({ binary: binary + '.gone' })
  assert.equal((await step(message('user', 'When is the boiler serviced?'))).messages.length, 1)
  assert.equal((await step({ source: { kind: 'user' }, content: 'not a list' })).messages.length, 1)
  assert.equal(await on['tools/pre-execute']({ agent }, async () => 'allowed'), 'allowed')
  await on['agent/turn-stopping']({})
  assert.equal((await registered.memory.handler({ rawInput: ' status', agent })).kind, 'error')
})

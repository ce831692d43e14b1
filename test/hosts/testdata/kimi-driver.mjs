// Runs one prompt in Kimi Code as an editor does, since `kimi -p` may exit before its Stop hooks have run.
// Arguments: the program, the prompt, and --continue for the latest session.
import { spawn } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'

const [program, text, resumes] = process.argv.slice(2)
const latest = join(homedir(), 'kimi-session')
// A Stop hook of the test's own makes this, a while after it and memfs's were started.
const stopped = join(homedir(), 'kimi-stopped')
const kimi = spawn(program, ['acp'], { stdio: ['pipe', 'pipe', 'inherit'] })

/** @type {(message: object) => void} */
const send = message => void kimi.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

const lines = createInterface(kimi.stdout)[Symbol.asyncIterator]()

/** @type {(method: string, params: object) => Promise<{ sessionId: string }>} */
async function call(method, params) {
  send({ id: method, method, params })
  for (;;) {
    const message = JSON.parse((await lines.next()).value ?? '')
    if (message.error) throw new Error(JSON.stringify(message.error))
    if (message.id === method) return message.result
    if (message.method !== 'session/request_permission') continue
    // memfs's tools must need no approval.
    const kind = JSON.stringify(message.params.toolCall.title).includes('mcp__memfs') ? 'reject_once' : 'allow_once'
    const { optionId } = message.params.options.find((/** @type {{ kind: string }} */ option) => option.kind === kind)
    send({ id: message.id, result: { outcome: { outcome: 'selected', optionId } } })
  }
}

rmSync(stopped, { force: true })
await call('initialize', { protocolVersion: 1, clientCapabilities: {} })
const place = { cwd: process.cwd(), mcpServers: [] }
const sessionId = resumes ? readFileSync(latest, 'utf8') : (await call('session/new', place)).sessionId
if (resumes) await call('session/load', { ...place, sessionId })
writeFileSync(latest, sessionId)
await call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
while (!existsSync(stopped)) await setTimeout(20)
kimi.stdin.end()

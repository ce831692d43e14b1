// What the plugins share. It only carries events to the memfs binary and answers back, and never throws into a turn.
import { execFile, execFileSync } from 'node:child_process'

/**
 * @typedef {{ binary: string, dir: string }} Target
 * @typedef {{ id?: string, cwd: string }} Place
 * @typedef {{ context?: string, deny?: string, repair?: string }} Answer
 * @typedef {{ name: string, description: string, inputSchema: object }} Tool
 */

/** `memfs install` fills this in. @type {Target} */
export const installed = { binary: '', dir: '' }

/** @type {(blocks?: { type: string, text?: string }[]) => string} */
export const textOf = blocks => (blocks ?? []).filter(block => block.type === 'text').map(block => block.text).join('\n')

/**
 * Runs work, and gives the fallback if it fails.
 * @template T
 * @param {T} fallback
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function orElse(fallback, work) {
  try {
    return await work()
  } catch {
    return fallback
  }
}

/**
 * @param {string} host
 * @param {Target} target
 */
export function connect(host, { binary, dir }) {
  /** @type {(args: string[], input: object, timeout: number) => Promise<{ ok: boolean, out: string, err: string }>} */
  const run = (args, input, timeout) => new Promise(resolve => {
    const options = { timeout, maxBuffer: 1 << 26, windowsHide: true }
    const child = execFile(binary, ['--dir', dir, ...args], options, (error, out, err) => resolve({ ok: !error, out, err: err || String(error ?? '') }))
    child.stdin?.on('error', () => {}).end(JSON.stringify(input))
  })

  // One session's events go in order, although hosts do not wait for all of their listeners.
  /** @type {Map<string | undefined, Promise<Answer>>} */
  const queues = new Map()

  return {
    /** @type {(session: Place, event: string, fields?: object) => Promise<Answer>} */
    hook({ id, cwd }, event, fields) {
      const send = async () => {
        const payload = { hook_event_name: event, session_id: id, cwd, ...fields }
        const { out } = await run(['hook', '--host', host], payload, event === 'Stop' ? 60_000 : 5_000)
        const { reason, hookSpecificOutput: output } = JSON.parse(out || '{}')
        return { repair: reason, context: output?.additionalContext, deny: output?.permissionDecisionReason }
      }
      const answer = (queues.get(id) ?? Promise.resolve()).then(() => orElse(/** @type {Answer} */ ({}), send))
      queues.set(id, answer)
      return answer
    },

    /** Waits for the events that are on their way. */
    settle: () => Promise.all(queues.values()),

    /**
     * Calls a tool or a slash command.
     * @type {(session: Place, request: object) => Promise<{ ok: boolean, text: string }>}
     */
    ask: ({ id, cwd }, request) => orElse({ ok: false, text: 'memfs could not be run' }, async () => {
      const { ok, out, err } = await run(['plugin'], { ...request, session: id, cwd }, 120_000)
      return { ok, text: (ok ? out || err : err).trim() }
    }),

    /**
     * Gives nothing if memfs cannot be run. The host must still start, and `memfs doctor` says what is wrong.
     * @returns {{ rules: string, tools: Tool[] } | undefined}
     */
    describe() {
      try {
        return JSON.parse(execFileSync(binary, ['--dir', dir, 'plugin'], { input: '{}', encoding: 'utf8', timeout: 5_000, stdio: 'pipe', windowsHide: true }))
      } catch {
        return undefined
      }
    },
  }
}

// Stands in for DSH's headless runner, which can neither resume a session nor run a command.
// The last argument is JSON: the session's id, whether to resume it, and the line to type.
import { randomUUID } from 'node:crypto'

export const inject = ['agents', 'sessions', 'commands', 'agentDefaultModel']

/** @param {any} ctx DSH's context, whose types are not installed here */
async function enter(ctx) {
  const { session, resume, line } = JSON.parse(process.argv.at(-1) ?? '')
  await ctx.get('loader').await()
  const agentOptions = ctx.agentDefaultModel.currentSelection()
  const { agent } = await (resume
    ? ctx.agents.resume({ resumeSessionId: session, agentOptions })
    : ctx.agents.create({ sessionId: session, meta: { cwd: process.cwd() }, agentOptions }))
  if (line.startsWith('/')) {
    const { result } = await ctx.commands.execute(agent, line, [], AbortSignal.timeout(60_000))
    console.log(`${result.kind}: ${result.text}`)
  } else {
    agent.followup({ id: randomUUID(), role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: line }] })
  }
  await agent.whenIdle()
  await ctx.sessions.flush(agent.session)
}

/** @param {any} ctx */
export function apply(ctx) {
  const exit = ctx.get('appExit')
  enter(ctx).then(() => exit(0), error => {
    console.error(error)
    exit(1)
  })
}

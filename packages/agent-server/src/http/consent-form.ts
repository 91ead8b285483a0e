import { createHash } from 'node:crypto'
import {
  connectionModes,
  ConnectionScope,
  outsideAutoWarning,
  type ConsentRequest,
  type ProjectSummary,
} from '@inkwarden/protocol'
import { canEdit, modes } from '@inkwarden/protocol/rules'
import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import escapeHtml from 'escape-html'
import { Router, urlencoded, type ErrorRequestHandler, type Response } from 'express'
import { z } from 'zod'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { ConsentQuery } from './connection-routes.js'
import { policies } from './security-headers.js'

export const consentFormPath = '/api/consent/form'

const Fields = z.object({
  answer: z.enum(['allow', 'deny']),
  mode: z.string().optional(),
  project: z.union([z.string().transform((id) => [id]), z.array(z.string())]).default([]),
})

/**
 * The consent page of a server that is embedded without the writing app. It is plain HTML and needs no script.
 * `signInUrl` gives the host's sign-in page, which is to come back to the address that it is given.
 */
export function consentForm({ accounts, oauth }: Services, signInUrl?: (returnTo: string) => string): Router {
  const router = Router()
  router.all(consentFormPath, (request, response, next) => {
    if (response.locals.userId) return next()
    if (signInUrl) return response.redirect(303, signInUrl(request.originalUrl))
    throw new InkwardenError('unauthenticated', 'You are not signed in.', {
      remedy: 'Sign in to this site in another tab, then reload this page.',
    })
  })
  router.get(consentFormPath, async (request, response) => {
    const asked = await oauth.consent.describe(parse(ConsentQuery, request.query).request)
    const { person, projects } = await accounts.overview(response.locals.userId as string)
    const editable = projects.filter(({ role }) => canEdit(role))
    sendPage(response, `Connect “${asked.name}”?`, form(asked, person.email, editable))
  })
  router.post(consentFormPath, urlencoded(), async (request, response) => {
    // Any page can post a form, and only this header says which did. The app has refused those of other sites.
    if (!request.headers.origin) throw new InkwardenError('bad_origin', 'Answer this in a browser.')
    const { answer, mode, project } = parse(Fields, request.body)
    if (answer === 'allow' && project.length === 0)
      throw new InkwardenError('bad_request', 'No project was chosen.', { remedy: 'Go back and choose one.' })
    const allow = answer === 'allow' ? parse(ConnectionScope, { mode, projectIds: project }) : undefined
    const sealed = parse(ConsentQuery, request.query).request
    response.redirect(303, await oauth.consent.answer(response.locals.userId as string, sealed, allow))
  })
  return router.use(consentFormPath, ((error, _request, response, next) => {
    if (!(error instanceof InkwardenError)) return next(error)
    response.locals.errorCode = error.code
    response.status(errorCatalogue[error.code].status)
    sendPage(response, error.message, `<p>${escapeHtml(error.remedy)}</p>`)
  }) satisfies ErrorRequestHandler)
}

function form({ publisher, returnsTo }: ConsentRequest, email: string, projects: ProjectSummary[]): string {
  const choice = (type: string, name: string, value: string, checked: boolean, label: string): string =>
    `<p><label><input type="${type}" name="${name}" value="${value}"${checked ? ' checked' : ''}> ${label}</label>`
  const projectChoices = projects.map(({ id, title }) =>
    choice('checkbox', 'project', id, projects.length === 1, escapeHtml(title)),
  )
  const modeChoices = modes.map((mode) =>
    choice('radio', 'mode', mode, mode === 'suggest', `<b>${mode}.</b> ${connectionModes[mode]}`),
  )
  return `<p>It will act for ${escapeHtml(email)}. Access goes to <strong>${escapeHtml(returnsTo)}</strong>.
${publisher ? `Its description comes from ${escapeHtml(publisher)}.` : 'It chose its own name.'}
Allow it only if you have just asked it to connect.</p>
<form method="post">
<fieldset><legend>Projects</legend>${projectChoices.join('') || '<p>You have no project that you can edit.'}</fieldset>
<fieldset><legend>Mode</legend>${modeChoices.join('')}<p>${outsideAutoWarning}</fieldset>
<p><button name="answer" value="allow">Allow</button> <button name="answer" value="deny">Don’t allow</button>
</form>`
}

const style = `
body { max-width: 32rem; margin: 10vh auto; padding: 1rem; font: 1rem/1.5 system-ui; overflow-wrap: anywhere }
fieldset { margin-block: 1rem; border: 1px solid GrayText; border-radius: 0.5rem }
b { text-transform: capitalize }
button { padding: 0.4rem 1rem; font: inherit }
`
const policy = `${policies.data}; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`

function sendPage(response: Response, title: string, body: string): void {
  response.set('Content-Security-Policy', policy)
  // Under the usual `no-referrer`, a browser would post the form with `Origin: null`.
  response.set('Referrer-Policy', 'same-origin').send(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
<main><h1>${escapeHtml(title)}</h1>${body}</main>`)
}

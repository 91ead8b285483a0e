import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const usualPlaces = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

const disabledFeatures = [
  // Even when headless, each window would load the address bar's two pages and keep a renderer in reserve.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'PreloadTopChromeWebUI',
  'InitialWebUI',
  'WebUIReloadButton',
  'SpareRendererForSitePerProcess',
  // Chromium heeds only the last such list, so what matters of Playwright's is repeated.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'PaintHolding',
  'ThirdPartyStoragePartitioning',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'MediaRouter',
  'LensOverlay',
  'AimEnabled',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'PreconnectToSearch',
]
const flags = [
  '--disable-gpu',
  '--disable-gpu-compositing',
  '--disable-software-rasterizer',
  '--disable-quic',
  `--disable-features=${disabledFeatures}`,
]

/** CHROMIUM_PATH, or else an installed Chromium or Chrome. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  return process.env.CHROMIUM_PATH || [...onPath, ...usualPlaces].find((path) => existsSync(path))
}

/** A headless Playwright browser. Close it when done. */
export async function launchBrowser({ args = [] } = {}) {
  const executablePath = findChromium()
  if (!executablePath) throw new Error('Chromium was not found. Install it, or set CHROMIUM_PATH.')
  const { chromium } = await import('playwright-core')
  return chromium.launch({ executablePath, args: [...flags, ...args] })
}

export async function signIn(context, server, person) {
  const [name, value] = person.cookie.split('=')
  await context.addCookies([{ name, value, url: server.url, httpOnly: true }])
}

/**
 * A page with its own cookies and storage, signed in as one of `testServer`'s people if one is given. Uncaught
 * errors in it are collected in `page.errors`. The options are Playwright's, for a context.
 */
export async function openPage(browser, server, person, options = {}) {
  const context = await browser.newContext({ baseURL: server.url, ...options })
  if (person) await signIn(context, server, person)
  const page = await context.newPage()
  page.errors = []
  page.on('pageerror', (error) => page.errors.push(error))
  return page
}

export const serverInfo = { name: 'inkwarden', title: 'Inkwarden', version: '0.1.0' }

/** What an outside client is offered. */
export const capabilities = { tools: {}, resources: {}, prompts: {}, logging: {} }

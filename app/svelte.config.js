import adapter from '@sveltejs/adapter-static'

/** @type {import('@sveltejs/kit').Config} */
export default {
  // Kit's generated code uses syntax that Svelte has deprecated, which nobody here can act on.
  compilerOptions: { warningFilter: ({ filename }) => !filename?.includes('.svelte-kit') },
  kit: {
    adapter: adapter({ fallback: 'index.html' }),
    csp: {
      mode: 'hash',
      directives: {
        // Nothing in a note or an answer can make the page load an image, font, frame or script from elsewhere.
        'default-src': ['none'],
        'script-src': ['self'],
        'font-src': ['self'],
        'img-src': ['self', 'data:'],
        'media-src': ['self'],
        // Svelte and ProseMirror set style attributes.
        'style-src': ['self', 'unsafe-inline'],
        // The tab calls whichever model address its writer has chosen.
        'connect-src': ['self', 'http:', 'https:', 'ws:', 'wss:'],
        'base-uri': ['none'],
        'form-action': ['self'],
      },
    },
  },
}

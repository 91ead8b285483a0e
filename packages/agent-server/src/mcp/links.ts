/** Where a client sends its user. Each takes the server's own address. */
export interface Links {
  consent(base: string, request: string): string
  card(base: string, projectId: string, cardId: string): string
}

/** Pages of an embedding application, each as an address that may start with `/`. */
export interface HostPages {
  /** Its sign-in page, which is to go on to the path `returnTo` afterwards. */
  signIn?(returnTo: string): string
  /** Where a person answers an outside client's card. */
  card?(projectId: string, cardId: string): string
}

/** `consentForm` is the path that stands in for the writing app, if that is not served. Cards are then the host's to show. */
export function linksFor(consentForm: string | undefined, host: HostPages = {}): Links {
  return {
    consent: (base, request) => `${base}${consentForm ?? '/consent'}?request=${request}`,
    card(base, projectId, cardId) {
      const page =
        host.card?.(projectId, cardId) ?? (consentForm ? '/' : `${base}/p/${projectId}?inbox=${cardId}`)
      return new URL(page, base).href
    },
  }
}

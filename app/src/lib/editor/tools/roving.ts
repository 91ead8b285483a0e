/** Makes a toolbar one stop for Tab, with the arrow keys, Home and End moving between its buttons. */
export function roving(toolbar: HTMLElement): () => void {
  const buttons = (): HTMLElement[] => [...toolbar.querySelectorAll('button')]
  const visible = (): HTMLElement[] => buttons().filter((button) => button.checkVisibility())

  function settle(): void {
    const stop = buttons().find((button) => button === document.activeElement) ?? buttons()[0]
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1
  }

  function move(event: KeyboardEvent): void {
    const all = visible()
    const at = all.indexOf(event.target as HTMLElement)
    const next = { ArrowRight: (at + 1) % all.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key]
    if (next === undefined || at < 0) return
    event.preventDefault()
    all.at(next)?.focus()
  }

  const observer = new MutationObserver(settle)
  observer.observe(toolbar, { childList: true })
  toolbar.addEventListener('focusin', settle)
  toolbar.addEventListener('keydown', move)
  settle()
  return () => observer.disconnect()
}
